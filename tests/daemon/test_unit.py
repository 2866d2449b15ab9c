import re
import shutil
import subprocess

import pytest

from bridge.daemon import unit
from bridge.llm import route
from tests.support.installation import Installation

needs_systemd = pytest.mark.skipif(not shutil.which("systemd-analyze"), reason="needs systemd-analyze")


def analyze(*arguments):
    done = subprocess.run(["systemd-analyze", *map(str, arguments)], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout + done.stderr


@needs_systemd
@pytest.mark.parametrize("kind", ["--system", "--user"])
@pytest.mark.parametrize("folder", ["plain", '100% "my" $HOME\'s \\ 记忆 [a]'])
def test_systemd_accepts_the_unit(tmp_path, kind, folder):
    Installation(tmp_path / folder).run("service", kind, "--to", tmp_path / "units")
    assert unit.NAME not in analyze("verify", tmp_path / "units" / unit.NAME)


@needs_systemd
def test_the_system_unit_is_well_confined(tmp_path):
    Installation(tmp_path).run("service", "--to", tmp_path)
    report = analyze("security", "--offline=true", tmp_path / unit.NAME)
    assert float(re.search(r"exposure level for \S+: ([\d.]+)", report)[1]) <= 2.5


def test_paths_stay_text(tmp_path):
    home = Installation(tmp_path / '5% "of" $X', backup={"folder": str(tmp_path / "copies")})
    lines = home.run("service").stdout.splitlines()
    assert f'ReadWritePaths="{tmp_path}/5%% \\"of\\" $X" {tmp_path}/copies' in lines
    assert any(line.endswith(f'--config "{tmp_path}/5%% \\"of\\" $$X/config.yaml" run') for line in lines)

    home = Installation(tmp_path / "x\nExecStartPre=true", memory={"path": str(tmp_path / "m.db")})
    assert home.run("service", code=2).stdout == ""


def test_secrets_stay_out_and_the_shells_are_pointed_out(tmp_path, trilium, monkeypatch):
    monkeypatch.setenv("MY_KEY", "key-from-the-shell")
    result = Installation(tmp_path, trilium=trilium, llm={"api_key": "${MY_KEY}"}).run("service")
    assert trilium.token not in result.output
    assert "key-from-the-shell" not in result.output
    assert f"MY_KEY; set each in {tmp_path / 'environment'}" in result.stderr


def test_a_user_unit_is_installed_in_the_users_own_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "xdg"))
    output = Installation(tmp_path).run("service", "--user", "--install").stdout
    installed = tmp_path / "xdg/systemd/user" / unit.NAME
    assert unit.units_for(tmp_path / "config.yaml") == [installed]
    assert "\nUser=" not in installed.read_text()
    assert "systemctl --user enable --now" in output


def test_the_proxy_and_authority_are_carried_but_not_a_password(tmp_path, monkeypatch):
    for name in route.VARIABLES:
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("all_proxy", "socks5://127.0.0.1:7890")
    monkeypatch.setenv("SSL_CERT_FILE", "/etc/my ca.pem")
    home = Installation(tmp_path)
    assert '"all_proxy=socks5://127.0.0.1:7890" "SSL_CERT_FILE=/etc/my ca.pem"' in home.run("service").stdout
    monkeypatch.setenv("https_proxy", "http://me:hunter2@127.0.0.1:7890")
    result = home.run("service")
    assert "hunter2" not in result.output and "https_proxy, all_proxy; set each" in result.stderr


@pytest.mark.parametrize("restricted", [False, True])
def test_a_user_unit_asks_for_a_user_namespace_only_where_it_can_have_one(tmp_path, monkeypatch, restricted):
    monkeypatch.setattr(unit, "_KERNEL", tmp_path)
    (tmp_path / "kernel").mkdir()
    (tmp_path / "kernel/apparmor_restrict_unprivileged_userns").write_text(f"{restricted:d}\n")
    result = Installation(tmp_path).run("service", "--user")
    assert ("PrivateUsers" in result.stdout) == ("ProtectSystem" in result.stdout) != restricted
    assert ("restricted" in result.stderr) == restricted
