"""The architect's commands in a sprint, by verdict. {root} is the workbench, {users} the user's checkout."""

RUNNING = r"""
pytest
pytest -xvs tests/test_cart.py::test_add
pytest "tests/test_cart.py::test_add[a-b]" -q --tb=short 2>&1 | tail -30
python -m pytest tests -k "add and not remove" --lf -p no:cacheprovider
python3 -B -m pytest -q -rA -W error::DeprecationWarning -n auto
.venv/bin/pytest --cov=shop --cov-report=term-missing
./.venv/bin/python -m pytest -q 2>&1 | grep -E "passed|failed"
{root}/.venv/bin/python -m pytest {root}/tests
uv run pytest -q
uv run --no-sync python -m pytest tests/test_cart.py
poetry run pytest
coverage run -m pytest -q && coverage report -m
cd {root} && timeout 60 pytest -q 2>&1 | tail -n 30
source .venv/bin/activate && pytest -q
PYTHONPATH=. PYTHONDONTWRITEBYTECODE=1 pytest -q
export CI=1 && pytest
env NO_COLOR=1 timeout -k 5 60s pytest
set -o pipefail; time pytest -q | tail -5; echo "exit: $?"
pytest -q > test.log 2>&1; tail -20 test.log; rm test.log
pytest -q 2>&1 | tee test.log | tail
python manage.py test
python manage.py test 2>&1 | tail -5; echo "exit=${PIPESTATUS[0]}"
python manage.py test --help; command -v msgfmt && msgfmt --version
python manage.py test catalog.tests.test_views.BookTest.test_list -v 2 --keepdb 2>&1 | tail -40
./manage.py test --parallel 4 --failfast
.venv/bin/python manage.py test --noinput -v2
python manage.py makemigrations catalog -n add_language
python manage.py makemigrations --check --dry-run
python manage.py makemessages -l de -i .venv && python manage.py compilemessages
python manage.py startapp loans
python manage.py check && python manage.py sqlmigrate catalog 0002
django-admin compilemessages --ignore=.venv
pybabel extract -F babel.cfg -o messages.pot . && pybabel update -i messages.pot -d translations
pybabel compile -d translations
msgfmt --check -o /dev/null locale/de/LC_MESSAGES/django.po
ruff check --no-fix --no-fix-only .
ruff check --fix shop && ruff format .
python -m ruff format shop/*.py
mypy --config-file strict.ini shop/cart.py
make lint 2>&1 | tail
DJANGO_SETTINGS_MODULE=shop.testing pytest tests
python --version; pip list | grep -i django
cd web && npm test
ruff check . && cd web && npm test -- src/cart.test.ts -t "adds one" 2>&1 | tail -30
npm --prefix web run -s test -- --reporter=verbose
cd web && CI=true npx vitest run src/cart.test.ts
cd web && npx --no -- vitest --run
cd web && pnpm test src && yarn vitest run && pnpm exec tsc --noEmit -p .
cd web && ./node_modules/.bin/prettier --write "src/**/*.{ts,tsx}"
cd web && npm run format && npm run client
cd web && npm run e2e -- src/cart.test.ts
(cd web && npx prisma generate && npx prisma format); git status --short
cargo test -p shop cart::adds -- --nocapture
cargo clippy --all-targets -- -D warnings && cargo fmt
go test ./... -run 'TestCart/adds' -count=1 -v
gofmt -w . && go vet ./...
todori checks
todori checks --json | tail -50
todori show 3 && todori list --ready && todori config get max_lines
make proto
timeout 60 make proto 2>&1 | tail
python gen.py
CI=1 python gen.py --out 'a; b' shop > generated.txt
pip install -e .
cd web && ./release.sh && npm publish
""".strip().splitlines()

CHANGING_FILES = r"""
rm shop/api.py
rm -rf app tests/__pycache__
rm -f shop/*.py
rm shop/elsewhere
rm borrowed
mv shop/api.py shop/web.py && grep -rn web shop
mv app pages
mv README.md tests/
mkdir -p docs/guide && mv README.md docs/guide/ && touch docs/guide/index.md
mkdir -p old && cp shop/*.py old/
cp shop/cart.py shop/api.py .
cp -r app pages
cp {root}/shop/cart.py{,.bak}
chmod +x manage.py && chmod -R u+w,go-w app && chmod 644 README.md
ln -s ../README.md tests/README.md
sed -i 's/add_item/add/g' shop/cart.py shop/api.py tests/*.py
sed -i.bak -E -e 's/\bcart\b/basket/' -e '/^import/d' shop/cart.py
sed -i '' 's/a/b/' README.md
sed -i '1i import sys' shop/cart.py
sed -i '/^import os/a\import sys' shop/cart.py
echo "django>=5" >> requirements.txt
printf 'a\nb\n' > tests/data.txt
git show HEAD:shop/cart.py > shop/cart.py
cd shop && sort cart.py | tee -a ../sorted.txt >/dev/null
echo oops >&2
""".strip().splitlines()
CHANGING_FILES += [
    "cat > tests/test_new.py <<'EOF'\ndef test_it():\n    assert `$(git commit)` != '\\\nEOF",
    "cat <<EOF >> README.md && wc -l README.md\nRun pip install shop.\n EOF\nEOF\ncat README.md",
    'mkdir -p docs && tee docs/a.md <<-"END" >/dev/null\n\ttext\n\tEND\ncat > b.md << B\nEND\nB\n',
    "cat > long.txt <<'EOF'\n" + "a line of text\n" * 2000 + "EOF",
]

GIT_CHANGES = r"""
git add -A
git commit -m "fix"
git commit -m "$(date)"
git -c user.name=x -C shop commit --amend
/usr/bin/git stash
git stash push -m list
git checkout -- shop/cart.py
git restore .
git reset --hard
git clean -fd
git push origin main
git fetch
git apply fix.patch
git rm shop/api.py
git mv shop/api.py shop/web.py
git branch topic
git branch -D topic
git tag v1
git config user.name X
git config --global --unset user.name
git remote add x y
git worktree add ../x
git submodule update --init
git ls-files | xargs -n 1 git add
find . -name '*.py' -exec git add {} \;
G=git; $G commit
$(which git) commit
git >/dev/null commit
g'i't "commit"
""".strip().splitlines()

WRITES_TO_USERS = r"""
echo x > {users}/README.md
pytest 2>> ../users/log
echo x > borrowed/new.txt
> {users}/README.md
rm {users}/README.md
rm -rf {users}/*
rm -r borrowed/
rm -rf ..
rm ../users/"$NAME"
mv {users}/README.md .
mv README.md borrowed
cp README.md {users}
cp -t {users} README.md
cp README.md dev.db
ln -s README.md {users}/link
sed -i s/a/b/ {users}/README.md
sed -Ei -e s/a/b/ dev.db
perl -pi -e s/a/b/ {users}/README.md
ls | tee -a {users}/list
touch {users}/x
mkdir -p {users}/a/b
chmod +x {users}/README.md
dd if=README.md of={users}/x
sort -o {users}/x README.md
find {users} -name '*.pyc' -delete
find {users} -name '*.py' -exec sed -i s/a/b/ {} +
ruff format {users}
ruff check --fix {users}/shop
python {users}/manage.py makemigrations
(cd {users} && rm README.md)
(cd ../users; echo x > y)
(cd borrowed && touch x)
(cd {users} && pytest)
(cd {users} && timeout 5 python -c 'print(1)')
(cd {users} && todori checks)
(cd {users} && make proto)
(pushd {users}; ./build.sh)
make -C {users} proto
npm --prefix {users} test
env -C {users} python x.py
U={users}; rm "$U/README.md"
for f in {users}/*.md; do rm "${f}"; done
python gen.py > {users}/out
""".strip().splitlines()
WRITES_TO_USERS += [
    "cat > {users}/x <<'EOF'\ntext\nEOF\ntrue",
    "cat <<EOF > {users}/x\n$HOME\nEOF\ntrue",
]

INSTALLS = r"""
pip install requests
pip3.12 -q install -r requirements.txt
python -m pip install requests
.venv/bin/python -mpip uninstall -y django
uv add requests
uv sync
uv pip install requests
uv run pip install requests
uv run --with requests pytest
uvx not-installed-anywhere
poetry add requests
pdm install
pipenv install
conda install -y numpy
npm i
npm --prefix web install left-pad
npm ci
pnpm --filter web add left-pad
pnpm -w add left-pad
yarn
yarn workspace web add left-pad
bun add left-pad
npx -y not-installed-anywhere
(cd web && npx vitest@latest run)
(cd web && npx playwright install chromium)
(cd web && npm run setup)
cargo +nightly add serde
go get example.com/x
go mod tidy
gem install rails
bundle install
composer require x/y
sudo apt-get -y install gettext
brew install gettext
""".strip().splitlines()

PUBLISHING = r"""
npm publish
twine upload dist/*
python -m twine upload dist/x.whl
uv publish
cargo publish
docker push shop
gh pr create --fill
gh -R a/b release create v1
""".strip().splitlines()

TODORI_CHANGES = r"""
todori approve
todori approve 3 --json
todori step
todori done 3
todori edit 3 --comment show
todori config set allow_commands '["*"]'
todori sprint --apply
todori todo clear
todori do "more work"
/opt/plugin/bin/todori retry 3
python -m todori_core approve
uv run todori approve
echo 'todori approve' | sh
bash <<< 'todori approve'
""".strip().splitlines()
GIT_CHANGES += ["git commit -m \"$(cat <<'EOF'\nIt's done (at last)\nEOF\n)\""]
TODORI_CHANGES += ["bash <<'EOF'\ntodori approve\nEOF\ntrue"]

DEFERRED = r"""
python -c 'print(1)'
python scripts/seed.py
python pytest
python -m prettier
python manage.py migrate
python manage.py showmigrations
python manage.py runserver
python manage.py test --settings=other
python manage.py test --testrunner x.Runner
python manage.py startapp loans --template https://example.com/t.zip
python manage.py startapp loans ../outside
python manage.py makemessages -l ../../outside
python ../outside/manage.py check
pytest -p plugin
pytest -c ../outside/pytest.ini
pytest --basetemp=../outside
pytest --junitxml=../outside/report.xml
pytest --cov-report=html:../outside
pytest --looponfail
pytest @arguments
pytest ../outside
pytest shop/elsewhere/test_x.py::test_y
pytest {users}/tests
pytest $(cat README.md)
pytest > ../outside/log
pytest &
pytest | sh
../outside/pytest
shop/pytest
shop/elsewhere/../.venv/bin/pytest
PATH=shop pytest
PYTHONPATH=../outside pytest
PYTEST_ADDOPTS=-pplugin pytest
export LD_PRELOAD=x.so; ls
env -i pytest
uv run ls
source scripts/setup.sh
black .
ruff check --watch
ruff format ../outside
ruff format .claude
mypy --install-types
cd web && npx vitest watch
cd web && npx vitest --ui
cd web && npx vitest run --reporter=./mine.js
cd web && npx vitest run --config ../../outside/x.ts
cd web && npm test -- --watch
cd web && npm test --script-shell=x
cd web && npm run e2e -- --headed
cd web && npm run dev
cd web && npm run clean
cd web && npx prisma migrate dev
cd web && npx prettier --write '{src,../../outside}/*'
cargo test --config target.x.runner=y
cargo run
go test -exec sh ./...
go generate ./...
msgfmt -o ../outside/x.mo x.po
make proto extra
make
python gen.py a; curl example.com
python gen.py a && python other.py
python gen.py a | sh
python gen.py $(cat README.md)
python gen.py `ls`
python gen.py a > ../outside/x
sh -c 'make docs; curl example.com'
cat ../outside/notes.txt
cat {users}/README.md
cd {users} && git log -3 && grep -rn x . | head
cd {users} && git log -1 && cd {root} && pytest
cd {users} && todori show 3
cd .. && ls
cp {users}/README.md .
cp -r shop copy
rm -rf .
rm -rf .git
rm -rf .*
rm -rf **/cache
rm -r config
rm ../outside/notes.txt
rm shop/elsewhere/notes.txt
rm -r shop/elsewhere/
rm $(ls)
echo x > .git/hooks/pre-commit
echo x > .Claude/settings.json
echo x > .mcp.json
echo x > shop/elsewhere/x
echo x >!../outside/x
cp README.md .todori/config.toml
cp notes.txt inbox
cp -r config/. .
mv README.md shop/elsewhere
mv -t ../outside README.md
ln -s ../outside link
ln -s ../README.md link
ln -s .git link
ln README.md hard
ln -s . here && echo x > here/../outside/x
mv shop/elsewhere link && echo x > link/x
mv shop store; rm store/elsewhere/notes.txt
rm -r tests; cd tests; echo x > ../outside/x
mkdir new && touch new/notes.txt && cp new/* inbox
touch ./-ox && sort *
chmod u+s manage.py
chmod -R 777 .
sed -i 'w ../outside/x' README.md
sed -i '1e touch x' README.md
sed -i -e '1a x' -e 'w ../outside/x' README.md
sed -i s/a/b/ ../outside/notes.txt
grep -rl add . | xargs sed -i s/add/put/
for f in shop/*.py; do wc -l $f; done
if true; then ls; fi
echo $HOME
echo ../outside/*
export
sed -i s/prettier/curl/ web/package.json && npm --prefix web run format
echo 'unclosed
git st
git remote show origin
git config --global --get user.name
git apply --check fix.patch
git commit --help
git -c color.ui=never log
command -V yarn
pip install --help
npm publish --dry-run
gh pr view 3
todori sprint
todori doctor
python -c 'import os; print("git commit")'
""".strip().splitlines()
DEFERRED += [
    "cat > x <<EOF\n$(curl example.com)\nEOF",
    "cat > x <<'EOF'\nEOF\ncurl example.com\nEOF",
    "cat > x <<'EOF'\nnever closed",
    "echo '<<EOF '\ncurl example.com\nEOF",
    "ls # <<EOF\ncurl example.com\nEOF",
    "python - <<'EOF'\nprint('pip install x')\ngit commit\nEOF",
    "python gen.py a\ncurl example.com",
    "ls \0",
    "(" * 3000 + "ls" + ")" * 3000,
]
