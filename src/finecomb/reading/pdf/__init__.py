"""PDF, by PDFium. It is not thread-safe, so every use of it holds one lock."""
