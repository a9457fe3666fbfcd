"""The rules of Plus-Minus 21."""
