"""What runs in the page, under Pyodide. A tool is a form, made at build time, and a function that answers it."""
