from tests.audit.conftest import own_temporary_folder  # noqa: F401
