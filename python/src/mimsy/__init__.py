"""Asks a Mimsy server about daily market data, and gives the answers as DataFrames."""

from mimsy.connection import Connection, Counts, connect
from mimsy.graph import Graph
from mimsy.messages import Error, Notice, Reading
from mimsy.queries import Queries

__all__ = ["Connection", "Counts", "Error", "Graph", "Notice", "Queries", "Reading", "connect"]
