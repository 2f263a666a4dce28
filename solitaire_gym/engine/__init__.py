"""The one compiled engine, and the step that turns a declaration into its tables.

Kernels take a state record `s` and a rules record `r` (see `records`), and never allocate.
Compiled players build on `moves.list_moves`, `moves.play`, `episode.take_turn`, `episode.judge`,
`records.copy_table` and `sampling.resample`.
"""
