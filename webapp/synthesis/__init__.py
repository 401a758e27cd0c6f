"""The built-in voice. `speech.speak` is the way in; nothing here knows of Flask or the database."""
