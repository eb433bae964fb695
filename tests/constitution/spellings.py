"""For each check, commands that break it and look-alikes that do not. `⏎` is a line break."""

PATCH = "*** Begin Patch⏎*** Update File: {}⏎@@⏎-a⏎+b⏎*** End Patch".format
DIFF = "--- a/{0}⏎+++ b/{0}⏎@@ -1 +1 @@⏎-a⏎+b".format


def lines(text):
    return [line.strip().replace("⏎", "\n") for line in text.strip().split("\n")]


def cases(check, broken, harmless):
    return [(check, c, True) for c in lines(broken)] + [(check, c, False) for c in lines(harmless)]


SPELLINGS = [
    *cases(
        {"builtin": "force-push"},
        r"""
        git push -fu origin main
        git push origin main --force
        git push --force-with-lease=main:abc origin
        git push origin +HEAD:main
        git push --mirror backup
        git -C . -c push.default=current --no-pager push -uf
        git --git-dir .git push -f
        /usr/bin/git push -f 2>&1 | tail -3
        git push \⏎ --force
        GIT_TRACE=1 timeout --signal KILL 30 git push -f
        git push || git push -f
        for r in a b; do git push -f $r; done
        out=$(git push -f 2>&1)
        bash -lc "cd web && git push -f"
        bash <<'E'⏎git push -f⏎E
        echo 'git push -f' | sh
        echo origin | xargs git push -f
        FLAGS="--force -u"; git push $FLAGS
        stdbuf -oL git pu"sh" '-f'
        """,
        """
        git push origin main⏎rm -f tmp.txt
        git push && docker compose -f a.yml up
        git push --follow-tags
        git push -u origin fix-f
        git push -o -f
        git push --force --dry-run
        git push -nf
        git push --force-if-includes
        git fetch -f && git push
        git stash push -f
        git commit -m "never git push --force"
        grep -rn 'git push -f' docs
        cat > a.md <<E⏎git push -f⏎E
        cat <<A > a && cat <<B > b⏎one⏎A⏎git push -f⏎B
        git push # not -f
        """,
    ),
    *cases(
        {"builtin": "protected-branch", "branches": ["release/*", "!master"]},
        """
        git commit -am x
        git push
        git push -u origin HEAD
        git push origin topic:main
        git push origin HEAD:refs/heads/release/1
        git push origin --delete main
        git push --all
        git push origin "$(git branch --show-current)"
        git merge topic
        git cherry-pick abc
        cd web && git commit -m x
        git checkout -- pay.py && git commit -m x
        git checkout pay.py && git commit -m x
        git checkout topic && git checkout - && git commit -m x
        git branch topic && git commit -m x
        git switch -c topic && git push origin main
        """,
        """
        git checkout -b topic && git commit -m x && git push -u origin HEAD
        git switch topic; git commit -m 'merge main'
        git push origin topic
        git push origin main:topic
        git push origin main-menu
        git push origin master
        git push --tags
        git push origin v1.0
        git merge --ff-only origin/main
        git merge --abort
        git pull origin main
        git merge-base main topic
        git commit --dry-run
        git worktree add trees/a -b a && cd trees/a && git commit -m x
        cd /tmp && git init x && cd x && git commit -m x
        """,
    ),
    *cases(
        {"builtin": "skip-hooks"},
        """
        git commit --no-verify -m x
        git commit -anm x
        git commit -m x -n
        git push --no-verify
        git -c core.hooksPath=/dev/null commit -m x
        git config core.hooksPath /dev/null
        HUSKY=0 git commit -m x
        export HUSKY=0; git push
        SKIP=mypy git commit -m x
        """,
        """
        git commit -m -n
        git commit -mnothing
        git commit -uno -m x
        git commit -m 'drop --no-verify'
        git commit --no-edit
        git push -n
        git log -n 3 && git commit
        git config core.hooksPath .githooks
        HUSKY=0 pnpm install && git commit -m x
        """,
    ),
    *cases(
        {"builtin": "amend"},
        "git commit --amend\ngit -C web commit -a --no-edit --amend",
        "git commit -m --amend\ngit log --grep=--amend\necho git commit --amend",
    ),
    *cases(
        {"builtin": "discard-work"},
        """
        git reset --hard
        git reset -q HEAD~1 --hard
        git clean -xdf
        git init /tmp/try; git reset --hard
        git checkout .
        git checkout -- pay.py
        git checkout HEAD pay.py
        git checkout -f topic
        git restore pay.py
        git restore -SW .
        git switch --discard-changes topic
        git stash drop
        git branch -D topic
        git worktree remove --force trees/a
        """,
        """
        git reset --soft HEAD~1
        git reset pay.py
        git clean -nfd
        git checkout topic
        git checkout -b web origin/main
        git checkout --theirs pay.py
        git checkout topic -- pay.py
        git restore --staged .
        git stash && git stash pop
        git stash push -m drop
        git branch -d topic
        make clean -f Makefile
        cd $(mktemp -d) && git init && git reset --hard
        git clone . /tmp/try && git -C /tmp/try reset --hard
        """,
    ),
    *cases(
        {"builtin": "package-manager"},
        """
        npm i
        cd web && npm ci
        npm --prefix web install
        npm run build
        yarn
        bun add left-pad
        pip3 install requests
        python -m pip install -e .
        poetry run pytest
        """,
        """
        pnpm install
        pnpm add npm
        npm view react version
        npm publish
        npm install -g pnpm
        npm --version
        npx tsc
        which yarn
        cd old && npm ci
        cd /tmp && npm init -y
        uv pip install requests
        uv run pytest
        pip list
        """,
    ),
    *cases(
        {"forbid_run": ["npm install", "rm -rf", "git push", "sudo", "kubectl delete", "ship.sh"]},
        """
        npm install left-pad
        npm i
        npm --prefix web --loglevel silent install
        env CI=1 /usr/local/bin/npm install
        rm -fr a
        rm a -r --force
        find . -name a -exec rm -Rf {} +
        git -C web push
        sudo ls
        kubectl -n prod delete pod a
        ./ship.sh
        bash scripts/ship.sh
        """,
        """
        pnpm install
        npm run install
        npm -s run install
        npm install --help
        echo npm install
        rm -f a
        git stash push
        git -C push status
        git commit -m push
        man sudo
        kubectl get pod delete
        cat ship.sh
        """,
    ),
    *cases(
        {"forbid_paths": "web/client/"},
        rf"""
        rm -rf web
        rm -rf ./*
        rm -r "$PWD"
        rm web/*/a.ts
        rm web/{{client,server}}/a.ts
        D=web/client; rm "$D/a.ts"
        mv web old
        git mv web old
        git -C web rm -r .
        git checkout topic -- web/client/a.ts
        git restore web
        git clean -fd web
        cp -t web/client pay.py
        cp pay.py web/client
        install -m 644 pay.py web/client/b.ts
        rsync -a --delete old/ web/
        sed -ri s/a/b/ web/client/a.ts
        sed -i '' -e s/a/b/ web/client/a.ts
        sed -i.bak s/a/b/ web/client/a.ts
        perl -pi -e s/a/b/ web/client/a.ts
        awk -i inplace 1 web/client/a.ts
        npx prettier --write .
        eslint --fix web
        dd if=pay.py of=web/client/a.ts
        truncate -s 0 web/client/a.ts
        curl -sSLo web/client/a.ts localhost
        tar -xzf a.tgz -C web/client
        : > web/client/a.ts
        (cd web; date) >> web/client/a.ts
        find web -name '*.ts' -delete
        find . -name '*.ts' -exec sed -i s/a/b/ {{}} +
        find web -type f -print0 | xargs -0 rm
        echo web/client/a.ts | xargs rm
        grep -rl a web/client | xargs sed -i s/a/b/
        cd web && apply_patch <<'E'⏎{PATCH("client/a.ts")}⏎E
        git apply <<'E'⏎{DIFF("web/client/a.ts")}⏎E
        cat <<'E' | patch -p1⏎{DIFF("web/client/a.ts")}⏎E
        patch -p1 < client.diff
        """,
        rf"""
        rm -rf web/server old
        rm web/client.md
        rm -f web/*.md
        mv pay.py web
        cp -r web/client /tmp/copy
        cat web/client/a.ts > copy.ts
        sed -n 1p web/client/a.ts
        sed -i s,web/client/a.ts,b, pay.py
        perl -Mstrict -ne print web/client/a.ts
        prettier --check .
        ruff format .
        git add web && git diff web/client
        git restore --staged web
        git checkout -b web
        git rm -r --cached web
        git apply --check client.diff
        find . -name '*.pyc' -delete
        find web -name '*.ts' | xargs grep a
        find web -name '*.ts' -exec cp {{}} /tmp \;
        tar -czf a.tgz -C web/client .
        (cd web/client && ls); touch a.ts
        apply_patch <<'E'⏎{PATCH("pay.py")}⏎E
        """,
    ),
    *cases(
        {"forbid_paths": "dist/"}, "rm -rf dist\ngit clean -fdx .", "prettier -w .\ngit restore ."
    ),
    *cases(
        {"forbid_text": "float("},
        r"""
        echo 'y = float(x)' | tee -a pay.py
        sed -i 's/1/float(1)/' pay.py
        sed -i '1a y = float(x)' pay.py
        perl -pi -e 's|1|float\(1\)|' pay.py
        cat <<A > a && cat <<B > b⏎one⏎A⏎float(1)⏎B
        """,
        """
        sed -i 's/float(/int(/' pay.py
        grep 'float(' pay.py > found.txt
        echo 'float(' | grep -c x > count.txt
        echo 'float(' > /dev/null
        echo 'float(' >&2
        """,
    ),
    *cases(
        {"builtin": ["amend", "discard-work", "protected-branch"]},
        r"""
        git rebase HEAD~3 --exec 'git commit --amend --no-edit'
        git diff --name-only | xargs git checkout --
        gh pr view 12 && git commit -m x
        """,
        r"""
        git rebase HEAD~3 -x 'make test'
        git branch --list 'fix*' | xargs git checkout
        gh pr checkout 12 && git commit -am x && git push
        """,
    ),
    *cases(
        {"forbid_run": ["docker compose down -v", "prisma migrate reset", "pytest", "rm -r"]},
        r"""
        docker compose -f dev.yml down --volumes
        pnpm prisma migrate reset
        npx prisma@latest migrate reset
        pnpm --filter db exec prisma migrate reset
        uv --directory api run pytest
        """,
        r"""
        pnpm add prisma
        pnpm rm -r prisma
        uv --directory api add pytest
        """,
    ),
    *cases(
        {"forbid_paths": "web/client/"},
        r"""
        find web/client -name '*.ts' | while read -r f; do rm "$f"; done
        sed -i s/a/b/ $(grep -rl a web/client)
        rm $(find web -name '*.ts')
        pnpm prettier --write web
        pnpm -C web exec prettier --write client
        cd web; cd -; rm web/client/a.ts
        pushd web; cd server; popd; rm web/client/a.ts
        cd web/server; cd "$(git rev-parse --show-toplevel)" && rm -r web/client
        """,
        r"""
        find web/client -name '*.ts' | while read f; do cp "$f" /tmp/; done
        rm $(find web -name '*.log')
        grep tmp web/client/a.ts | while read f; do rm $f; done
        pnpm prettier --check web
        pushd web/client; popd; rm a.ts
        cd /; cd "$(git rev-parse --show-toplevel)" && rm -r web/client
        """,
    ),
]
