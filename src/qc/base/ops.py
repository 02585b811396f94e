"""Op-kinds and effects. They are plain strings, in the stored history and in the API alike."""

SEARCH_TEXT = "search-text"
FIND_FILE = "find-file"
LIST_DIR = "list-dir"
READ_FILE = "read-file"
INSPECT = "inspect"
EDIT = "edit"
FILE_OP = "file-op"
RUN_SCRIPT = "run-script"
TEST = "test"
BUILD = "build"
INSTALL = "install"
GIT = "git"
WEB = "web"
DELEGATE = "delegate"
EXTERNAL = "external"
OTHER = "other"

# The position is the op's column in the op model.
OP_KINDS = (
    SEARCH_TEXT,
    FIND_FILE,
    LIST_DIR,
    READ_FILE,
    INSPECT,
    EDIT,
    FILE_OP,
    RUN_SCRIPT,
    TEST,
    BUILD,
    INSTALL,
    GIT,
    WEB,
    DELEGATE,
    EXTERNAL,
    OTHER,
)

# The ops with which an agent hunts for files.
LOCATING_OPS = frozenset({SEARCH_TEXT, FIND_FILE, LIST_DIR, READ_FILE})

READ = "read"
WRITE = "write"
