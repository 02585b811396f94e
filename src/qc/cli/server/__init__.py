"""The resident server, which keeps repositories warm behind the native `qc` program.

The program sends a `protocol.Request`. `loop.Server` runs one at a time, under the folder, the
environment and the streams that `caller.Impersonator` lends it, on the repositories that
`trees.Trees` keeps. A call that it does not answer in full and in time is run by the program
itself, so the server is only a cache. `control` starts, lists and stops servers, and `lifetime`
says when one should exit.
"""
