"""One real server for all tests, which each have a project of their own."""

import os
import shutil
import sys
from contextlib import asynccontextmanager

import pytest
import pytest_asyncio
from lsprotocol import types
from pytest_lsp import ClientServerConfig, client_capabilities

from tests.lsp.driver import Editor, make_client


@pytest.fixture(scope="session")
def home(tmp_path_factory):
    return tmp_path_factory.mktemp("home")


@pytest.fixture(scope="session")
def serving(home):
    @asynccontextmanager
    async def serve(*flags, capabilities=None, options=None, folders=()):
        config = ClientServerConfig(
            [sys.executable, "-m", "policylint", "lsp", *flags],
            client_factory=make_client,
            server_env={**os.environ, "HOME": str(home)},
        )
        client = await config.start()
        await client.initialize_session(
            types.InitializeParams(
                capabilities or client_capabilities("visual-studio-code"),
                initialization_options={"debounceMs": 20, **(options or {})},
                workspace_folders=[types.WorkspaceFolder(f.as_uri(), f.name) for f in folders],
            )
        )
        try:
            yield client
        finally:
            await client.shutdown_session()
            await client.stop()

    return serve


@pytest_asyncio.fixture(scope="session", loop_scope="session")
async def client(serving):
    async with serving("--stdio") as client:
        yield client


@pytest_asyncio.fixture(loop_scope="session")
async def editor_at(client, home):
    editors = []

    def editor_at(root):
        editors.append(Editor(client, root))
        return editors[-1]

    yield editor_at
    for editor in editors:
        editor.close(*editor.texts)
    shutil.rmtree(home / ".claude", ignore_errors=True)


@pytest.fixture
def editor(editor_at, tmp_path):
    return editor_at(tmp_path / "prøject one")
