"""Runs a notebook in a Jupyter kernel of this Python, and prints as JSON what its cells show."""

import json
import sys

import nbclient
import nbformat
from ipykernel import kernelspec

kernelspec.install(prefix=sys.prefix, kernel_name="installed")
notebook = nbformat.read(sys.argv[1], as_version=4)
nbformat.validate(notebook)
nbclient.NotebookClient(notebook, kernel_name="installed", startup_timeout=600).execute()
outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
json.dump([output.data for output in outputs if "data" in output], sys.stdout)
