"""Charts, tables and animations, made from runs and recorded episodes."""
