"""`read` is a proof. The commands here are data, except where a test says that it runs them."""

import shutil
import subprocess

import pytest

from qc.safety.shell import classify
from qc.safety.shell.classifier import stays_in_folder

READS = r"""
ls -lah src/*.c
/usr/bin/wc -l Makefile
tail -n +20 notes.txt | head -$count
grep -rnE "a|b$" --include=*.go "$folder" 2>/dev/null
rg -n -e --pre -- -x src
rg --files -g '*.rs' | sort -u | uniq -c
LC_ALL=C.UTF-8 GIT_PAGER=cat git -C sub --no-pager log -5 --stat --grep=fix
git branch -avv; git tag -l 'v*'; git stash list; git remote -v; git worktree list
git branch --contains HEAD && git config user.email && git symbolic-ref --short HEAD
git diff HEAD@{1}..HEAD -- "$file"
git blame -L 10,20 main.c
sed -nE '/^(def|class) /,+3{s/ +$//;p}' a.py
sed -e 's|/usr/w||g' -e '$d' -e 's/[[:space:]]*$//' a.txt
awk -F: '$3 > 100 && /system/ { print $1, ($2 > 3) } END { print n / 2 }' *.log
find "$HOME/src" -maxdepth 2 \( -name '*.c' -o -name *.h \) -newer Makefile -ls
find . -type f -exec sed -n 1p {} + -exec sh -c 'wc -l "$1"' _ {} \;
find "$(git rev-parse --show-toplevel)" -name -delete
git ls-files -z | xargs -0 -n 50 grep -l needle
ls | xargs -I% head -1 %
fd -H -e toml -x wc -l
diff <(sort a) <(sort b) | tee /dev/stderr
timeout 5 nice -n 5 env -u X TZ=UTC date +%F
for f in src/*.py; do sed -n 1,5p "$f"; done
for f in *.py; do wc -l < "$f"; done
for word in alpha beta; do rg -c $word; done
for f in a b; do cat $f; done; for f in c d; do cat $f; done
f=src/a.py; sed -n 1,5p $f
while IFS= read -r line; do echo "${line%%:*}"; done < list
case "$1" in a|b) ls;; (*) pwd;; esac
[[ -d src && $name =~ ^(a|b)$ ]] && echo $((2 * 3)) || exit 1
set -euo pipefail; { ls; pwd; } 2>&1 | cat -n
! grep -q x <<< "$text" >&2
jq -r --arg k v '.[$k]' data.json
printf '%s\n' {1..3} {a,b}.txt $'a\tb'
tar -tzf release.tgz; unzip -l release.zip; tree -L 2 -I 'a|b'; xxd -l 64 core
bash -euo pipefail -c 'cd src && ls' # > comment; rm x
""".strip().splitlines()

# Each of these really makes the file `made`, as a test below shows.
MAKES_A_FILE = [
    *r"""
echo x >made
echo x >|made
echo x >&made
echo x &>>made
cat <>made
{ echo x; } 2>made
echo "$(touch made)"
echo "`touch made`"
cat <(touch made)
cat <<< $(touch made)
echo ${unset:-$(touch made)}
cat ${unset:-<(touch made)}
x='$(touch made)'; echo ${x@P}
x='a[$(touch made)]'; echo $((x))
x='a[$(touch made)]'; echo $[x]
x='a[$(touch made)]'; echo ${!x}
x='a[$(touch made)]'; echo ${PWD:x}
x='a[$(touch made)]'; echo ${a[x]}
x='a[$(touch made)]'; [[ $x -eq 1 ]]
x='a[$(touch made)]'; [[ 1 == ]"]" || 1 -eq $x ]]
x='$(touch made)'; echo {$,}{x@P}
a=(['$(touch made)']=1)
test -v 'a[$(touch made)]'
x=$(echo -v); [ "$x" 'a[$(touch made)]' ]
printf -v 'a[$(touch made)]' x
read 'a[$(touch made)]' < text
ls() { touch made; }; ls
trap 'touch made' EXIT
eval touch made
case $(touch made) in *) ;; esac
for x in $(touch made); do :; done
sort -uo made text
sort -omade text
sort --o made text
sort {-o,made} text
sort $'\x2do' made text
sort $(echo -o) made text
x=-o; sort $x made text
x=text; x=-omade; sort text "$x"
x=text; for i in 1 2; do sort text "$x"; x=-omade; done
x=text; read x <<< -omade; sort text "$x"
false && x=text; sort text "$x"-omade
x=text && : & sort text "$x"-omade
_=text; : -omade; sort text $_
for x in text -omade; do sort text "$x"; done
echo -omade | xargs sort text
echo -omade | xargs -I{} sort text {}
uniq text made
uniq {text,made}
sed -n 'w made' text
sed 's/a/b/w made' text
sed -n -e p -e '$!d;W made' text
sed -n '1{p};w made' text
sed 's/[/]/x/;w made' text
sed ':a;w made' text
awk '{ print > "made" }' text
awk '{ printf("%s", $1) >> "made" }' text
awk '{ print | "cat >made" }' text
awk 'BEGIN { "touch made" | getline }'
awk 'BEGIN { x = 4 / 2; system("touch made"); y = 4 / 2 }'
awk '/"/ { } { system("touch made") } /"/' text
find . -fprint made
find text -exec touch made \;
find text -exec cat {} + -fprint made
x=$(echo ';'); find text -exec echo "$x" -fprint made -exec echo \;
find text -exec sh -c 'touch made' \;
env touch made
command touch made
timeout 5 touch made
echo x | tee made
bash -c 'ls; touch made'
sh -c 'echo x >made'
""".strip().splitlines(),
    "ls # comment \\\ntouch made",
    'echo "$\\\n(touch made)"',
    "cat <<E\n`touch made`\nE",
    "cat <<E\nE\\\n\ntouch made\nE",
    "cat <<-E\n\tE\ntouch made\nE",
    "cat <<A <<'B'\n$(touch made)\nA\nB",
    "cat <<E; x=text\n$(sort text $x-omade)\nE",
    "echo a#b; touch made",
    "awk '{ print 1,\n2 > \"made\" }' text",
]

UNPROVEN = r"""
./cat notes.txt
/tmp/bin/ls
/usr/bin/../../tmp/ls
$program -l
ls --no-such-flag
sudo ls
npx cat x
git log -1 && git add .
rg -l Old src | xargs perl -pi -e 's/Old/New/'
sort --compress-program=p big
sort *.txt
rg needle *
rg -z needle
rg "$pattern" src
sed -ni p a
sed -f script a
sed '1e id' a
sed 's/a/id/e' a
sed -n "$script" a
sed 'w out' -e p
awk -f program a
awk '@load "x"'
awk '{ for (print 1 > "f";;) exit }'
awk 'BEGIN { ARGV[1] = "x" } 1'
awk 1 /inet/tcp/0/example.invalid/80
cat < /dev/tcp/example.invalid/80
cat < "$source"
for y in tcp udp; do cat < "/dev/$y/example.invalid/80"; done
echo x 2<kept >/dev/stderr
echo {PATH}>/dev/null; ls
echo {Z..a}
((1>2)|(3))
PATH=.; ls
IFS=x; ls
for PATH in .; do ls; done
read PATH
unset PATH; ls
export GIT_DIR=x; git log
env PAGER=./p git log
BASH_ENV=x bash -c ls
RIPGREP_CONFIG_PATH=x rg a
LC_ALL=zh_CN.GBK; ls
env -S 'touch x'
bash -i -c ls
bash -c "$script"
sh -c 'ls &>/dev/null touch x'
sh -c '[[ a > b ]]'
ls | xargs -I{} sh -c 'echo {}'
ls | xargs env
ls | xargs --process-slot-var=PATH ls
find . -ok cat {} \;
find . -exec {} \;
find . -exec uniq {} +
find "$folder" -name x
fd -X rm
fd --exec=rm
git log --output=x
git log --outp=x
git log --grep --output=x
git log --format=%G?
git show --ext-diff
git diff --textconv
git status --help
git -p log
git -c alias.x=y status
git -c color.ui=never -c core.pager=./p log
git --git-dir=other status
git branch -d y
git branch topic
git branch -v topic
git tag v1
git stash -m list
git reflog expire --all
git remote show origin
git remote -v add a b
git config a.b c
git config --get a.b --unset
git symbolic-ref HEAD refs/heads/x
git cat-file --filters HEAD:a
git ls-remote
git submodule foreach ls
date -s now
date 010100002030
hostname other
tree -R -L 1
tree -Lo 2 out
xxd -ps in out
xxd -r in out
uniq in -c
base64 -o out in
yq -i '.a = 1' x.yml
tar -xf a.tar
tar -tf host:a.tar
tar -tf a.tar --checkpoint-action=exec=id
unzip a.zip
time -o out ls
nohup ls
git log -p --submodule=diff
ls *(e:'id':)
""".strip().splitlines()


@pytest.mark.parametrize("command", READS)
def test_reads_are_proven(command):
    assert classify(command).effect == "read"


@pytest.mark.parametrize("command", [*MAKES_A_FILE, *UNPROVEN])
def test_anything_else_is_a_write(command):
    assert classify(command).effect == "write"


def test_the_traps_are_real(tmp_path):
    bash = shutil.which("bash")
    if not bash or subprocess.run([bash, "-c", "((BASH_VERSINFO >= 5))"]).returncode:
        pytest.skip("needs bash 5 and GNU tools")
    (tmp_path / "text").write_text("a\nb\n")
    for command in MAKES_A_FILE:
        subprocess.run(
            [bash, "-c", command], cwd=tmp_path, stdin=subprocess.DEVNULL, capture_output=True
        )
        assert (tmp_path / "made").exists(), command
        (tmp_path / "made").unlink()


def test_a_descriptor_copy_is_neither_a_background_job_nor_a_file():
    found = classify("make test 2>&1 | tail")
    assert (found.op, found.programs, found.edits) == ("test", ("make", "tail"), ())
    assert classify("ls 2>&1 | tail").effect == "read"


@pytest.mark.parametrize(
    "command",
    [
        "git '-'C web status",
        "bash -c 'cd web; git status'",
        "echo $(pushd web; git status)",
        "env --chdir=web git status",
        "find . -execdir git status \\;",
        "fd --base-directory web -x ls",
    ],
)
def test_a_change_of_folder_is_noticed(command):
    assert classify(command).effect == "read"
    assert not stays_in_folder(command)
    assert stays_in_folder("git diff -C | grep -C 1 cd")
