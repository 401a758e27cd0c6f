"""Reading and writing CSV and xlsx. It knows nothing of Flask or the database."""
