"""Messages and the service stub, generated from proto/ by scripts/generate-python.py."""
