"""What the process remembers between runs."""

from services.app import reads, writes
from storage import process_notes

get = reads(process_notes.get)
put = writes(process_notes.put)
