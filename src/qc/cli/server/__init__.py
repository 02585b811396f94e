"""The resident server, which keeps repositories loaded so that the native `qc` answers quickly.

`protocol` defines a request, `reception` queues them, and `loop` runs them by `turns`. `caller`
switches to the caller's folder, environment and streams, and `trees` holds the loaded repositories.
`control` starts, lists and stops servers, and `lifetime` says when one should exit. The server is
only a cache: if it fails or hangs, the program runs the call itself.
"""
