"""Each of Django's test clients sets up the middleware anew, which lists every file of the editor."""

import pytest
from django.conf import settings

from flowstudio.project.assets import AssetMiddleware


@pytest.fixture(scope="session", autouse=True)
def _assets_listed_once():
    add_files, listed = AssetMiddleware.add_files, {}
    unchanging = {settings.ASSETS_DIR, settings.EDITOR_DIR}

    def add_listed_files(middleware, root, prefix=None):
        if middleware.autorefresh or root not in unchanging:
            add_files(middleware, root, prefix)
        elif root in listed:
            middleware.files |= listed[root]
        else:
            earlier, middleware.files = middleware.files, {}
            add_files(middleware, root, prefix)
            listed[root], middleware.files = middleware.files, earlier | middleware.files

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(AssetMiddleware, "add_files", add_listed_files)
        yield
