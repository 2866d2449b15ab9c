import json
import random
import re
from importlib.resources import files

import pytest

from bridge.redact import MASK, find_secrets, mask

# «» marks what must be masked; everything else must stay. Every credential here is made up.
SECRETS = """
The root password on db1 is «hunter2».
the password is «swordfish»
Password: «letmein»
**Password:** «Xy7!pq»
| password | «tiger99» |
The Wi-Fi password for the guest network is «sunny-meadow-lane», ask before changing it.
Grafana's admin password was changed to «N3w!Passw0rd» on Monday.
I changed the password from «oldpass1» to «newpass2».
Set the root password to «toor».
password «abc12345» works on node1
The password is "«open sesame now»" for the door.
The password (rotated in May) is now «Zx81-spectrum».
Use «Tr0ub4dor&3» as the admin password.
«Tr0ub4dor&3» is the root password.
The password, which nobody remembers, happens to be «Qw3rty!987».
The passphrase is «correct horse battery staple».
Gmail app password: «abcd efgh ijkl mnop»
seed phrase: «apple river stone cloud tiger lamp ocean brick north piano glass wheel»
Recovery codes: «1a2b-3c4d», «5e6f-7a8b», «9c0d-1e2f»
The SIM PIN is «4821».
door code «905511»
The login is admin / «S3cr3t99».
Log in with admin/«hunter22».
Default credentials are pi:«raspberry».
user: bob, pass: «qwerty»
DB_PASSWORD=«postgres» DB_USER=postgres
PGPASSWORD=«s3cret» psql -h db1
export RESTIC_PASSWORD='«a b c»'
SECRET_KEY_BASE=«9f86d081884c7d659a2feaa0c55ad015»
Server=db1;Pwd=«abc»;Database=app
{"apiKey": "«abcd1234»", "region": "eu"}
{"token":"«abcd1234»","user":"bob"}
<password>«hunter2»</password>
requirepass «foobared1»
client_secret: «shh-dont-tell»
PrivateKey = «yAnz5TF+lXXJte14tji3zlMNq+hd2rYUIgJBgB3fBmk=»
The API key for the weather service is «0123456789abcdef0123456789abcdef».
Its key is «9f86d081884c7d659a2f».
The Cloudflare token «cf-fake-token-123» can edit DNS.
The token is «3f2504e0-4f89-11d3-9a0c-0305e82c3301».
X-Api-Key: «abc123def»
Authorization: Basic «dXNlcjpwYXNz»
send Bearer «abc123def456ghi» with each call
Cookie: «sid=abc123; theme=dark»
postgres://app:«p@ss:w0rd»@db.example.org:5432/app
redis://:«hunter2»@10.0.0.5:6379/0
https://bob:«secret»@git.example.org/a.git, mail bob@example.org
app:«hunter2»@tcp(db1:3306)/app
https://example.org/feed?token=«abc123»&page=2
https://hooks.slack.com/services/«T000/B000/XXXXYYYY»
https://kuma.example.org/api/push/«Ab3dE6gH9j»?status=up
mysql -u root -p«hunter2» app
sshpass -p '«hunter two»' ssh root@node1
curl -u admin:«hunter2» https://example.org
redis-cli -h cache1 -a «hunter2» ping
run it with --password «hunter2» --verbose
echo 'root:«hunter2»' | chpasswd
CREATE USER app IDENTIFIED BY '«hunter»';
CI pushes with «ghp_FAKEfake0000FAKEfake0000» now
用«sk-fake0000fake0000fake»调用模型
«AKIAFAKEFAKEFAKE0000» belongs to the backup user
it answered «eyJhbGciOiJub25lIn0.eyJzdWIiOiIxIn0.c2ln»
paste «q8Zr3LmX0vTb7KpW2nYc5HdJ9sFg» into the form
«-----BEGIN OPENSSH PRIVATE KEY-----\\nZmFrZQ\\n-----END OPENSSH PRIVATE KEY-----» opens node1
Grafana (admin / «grafana123») runs on mon1
username alice password «wonderland»
The router's password's «hunter2».
The sudo password on web1 and web2 is «butterfly» until Monday.
The network uses WPA2 with key «sunshine2024»
MariaDB root 密码 «rootroot»
密码是«123»。
The password on db1 was rotated yesterday; the new one is «Fake-Rot8-pw».
MinIO 的 AccessKey 是 «FAKEACCESS001»
密码（临时）«tmp-0001-x»
密码我改了，现在是 «fake-8888-new»
密码是«我爱北京2024»。
The password is «пароль123».
路由器密码是«admin888»，地址192.168.1.1。
数据库密码：«Abc@2024»。
root密码«Passw0rd!»别外传
WiFi 密码为 «88888888»
密码已经改成了 «newpass»。
密码从 «old123» 改为 «new456»
后台口令是“«芝麻开门»”
暗号是«天王盖地虎»。
密码是«ａｂｃ１２３»。
账号密码是 admin/«admin123»
用户名/密码：root / «toor»
账号 admin，密码 «qwe123»，端口 8080
访问令牌为 «tok-abc-123»
API 密钥（生产环境）是 «abcd-1234-efgh»
邮箱授权码 «ABCDEFGHIJKLMN12»
网盘提取码：«x7k2»
用 «Abc12345!» 作为管理员密码
密码太弱了，昨天换了个新的 «Zx9!kq2Lm»
密码是 «abc123»，«abc123» 也用在 nas01 上
"""

INNOCENT = """
The password is stored in Vaultwarden.
The password for node1 is in 1Password, under DS920Plus.
The password is the same as on nas01.
The password is weak.
The password was rotated on 2025-03-01.
Passwords are hashed with Argon2id.
The password manager is Enpass.
The password was moved from nas01 to nas02.
Password login is disabled on web-01; PasswordAuthentication no
password: see Vaultwarden
The password is 32 characters long.
Password reset mails go through smtp.example.org.
POSTGRES_PASSWORD=${DB_PASSWORD}
PASSWORD_FILE=/run/secrets/db
The token is read from CF_API_TOKEN.
The token expires in 90d and the token limit is 8192.
max_tokens=4096, tokenizer=Qwen2.5-7B
The token is read-only.
The token refresh was fixed in commit 9fceb02d0ae598e95dc970b74767f19372d61af8.
Deployed 9fceb02d0ae598e95dc970b74767f19372d61af8 to node1.
The SSH key is ~/.ssh/id_ed25519, and the key type is ed25519.
I copied the SSH key to node1.
The key server is keys2.example.org.
The public key is xTIBA5rboUvnH4htodjb6e697QjLERt1NAB4mZqp8Dg=
ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIFq8Zr3LmX0vTb7KpW2nYc5HdJ9sFg bob
Keycloak runs on auth01 and keeps its secrets in vault-01.
auth.example.org points to 10.0.0.5; login is via Authelia.
The login page is https://sso.example.org/login.
Credentials are in infra/secrets.
proxy_pass http://app1:8080;
All checks pass on node1; ping 10.0.0.1 to confirm.
We pin nginx to 1.25.3 and pin postgres16 too.
The exit code is 1234.
The source code is acme/lumo2.
git@github.com:acme/lumo.git and ssh://git@git.example.org:2222/a.git
http://node1:8080/@bob is his page
docker run -p 8080:80 nginx:1.25@sha256:9f86d081884c7d659a2feaa0c55ad015a3bf4f1b2b0b822cd15d6c15b0f00a08
mysql runs on db1 -p 3306
The disk is 3f2504e0-4f89-11d3-9a0c-0305e82c3301.
It runs Meta-Llama-3-8B-Instruct-Q4_K_M and AbstractSingletonProxyFactoryBean.
task-scheduler-prod-01 uses sk-learn
The token on ci expires when the host is node2.
We sign in with the password manager on node2.
The password is Alice's birthday.
token 消耗最多的是 DeepSeek-V3
密码保存在 Bitwarden，NAS 是 DS920Plus
密码存在 Vaultwarden 里。
密码都放在nas01上的KeePassXC里。
密码是随机生成的。
密码是Vaultwarden生成的。
密码管理器是 Bitwarden，跑在 node1 上。
已禁用密码登录，只允许密钥登录 node1。
密钥是 ed25519 类型，放在 /etc/keys 下。
令牌每 90 天轮换一次，由 vault-01 签发。
登录 node1 要走跳板机 jump01。
账号是 ops@example.com
GitHub 账号 acme-dev/lumo 是仓库
"""


@pytest.mark.parametrize("marked", SECRETS.strip().splitlines())
def test_a_secret_is_masked_and_its_sentence_kept(marked):
    marked = marked.replace("\\n", "\n")
    masked = mask(re.sub("[«»]", "", marked))
    assert masked == re.sub("«[^»]*»", MASK, marked)
    assert mask(masked) == masked


@pytest.mark.parametrize("text", INNOCENT.strip().splitlines())
def test_talk_about_secrets_is_left_alone(text):
    assert mask(text) == text


def test_the_sample_loses_exactly_its_labelled_secrets():
    for line in files("bridge").joinpath("sample/facts.jsonl").read_text("utf-8").splitlines():
        row = json.loads(line)
        assert find_secrets(row["content"]) == row.get("secrets", [])


def test_known_secrets_are_masked_anywhere_even_where_they_overlap():
    assert mask("try abcdef or abcd", ["abcd", "cdef", ""]) == f"try {MASK} or {MASK}"


def test_a_long_value_is_masked_to_its_end():
    assert mask(f"token={'ab12' * 500} next") == f"token={MASK} next"


def test_generated_keys_are_found_with_no_wording():
    rng = random.Random(1)
    alphabet = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
    keys = ["".join(rng.choices(alphabet, k=40)) for _ in range(500)]
    assert sum(find_secrets(f"see {key} there") == [key] for key in keys) >= 490
