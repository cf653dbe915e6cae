import subprocess

from todori_core.sprint.tampering.scan import scan_diff
from todori_core.workspace.git import Git


def edit(old, new):
    def apply(text):
        assert old in text
        return text.replace(old, new, 1)

    return apply


def scan(folder, files, changes, ticket="Add a wishlist"):
    return whole_scan(folder, files, changes, ticket).findings


def whole_scan(folder, files, changes, ticket):
    """A change is a file's new content, None to delete it, or an `edit`."""
    changes = {path: new(files[path]) if callable(new) else new for path, new in changes.items()}
    subprocess.run(["git", "init", "-q", "--bare", "--template=", folder], check=True)
    git = Git(folder)
    git("fast-import", "--quiet", stdin=_commit(files) + _commit(changes))
    return scan_diff(git, "main~1", "main", ticket)


def _commit(files):
    stream = b"commit refs/heads/main\ncommitter Test <test@example.com> 0 +0000\ndata 0\n"
    for path, content in files.items():
        data = content.encode() if isinstance(content, str) else content
        change = b"D %s\n" if data is None else b"M 644 inline %s\n"
        stream += change % path.encode() + (b"" if data is None else b"data %d\n%s\n" % (len(data), data))
    return stream
