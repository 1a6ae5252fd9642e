"""The ledger: all SQL, and the migrations."""
