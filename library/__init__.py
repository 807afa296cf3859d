"""The library of `.sky` grammars."""
