"""The process: command line, Discord client, scheduler, delivery of posts and the demo."""

import os

# The matrices here are small. On a busy two-core host, BLAS threads made audits seven times slower.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
