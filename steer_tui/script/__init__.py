"""Commands as text: the script format, and the recorder that writes it."""
