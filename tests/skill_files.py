"""Skills and rules for tests, written into a sandbox."""

import json
import os
import time

from holdover.skills.library import SkillLibrary
from holdover.store.workspace import Workspace

TOPICS = {
    "pdf-forms": "Fill in and flatten PDF forms, and extract their fields.",
    "flaky-tests": "Diagnose tests that fail intermittently: races, clocks and ordering.",
    "release-notes": "Draft release notes and a changelog from merged pull requests.",
    "k8s-rollouts": "Roll out and roll back Kubernetes deployments with Helm.",
    "slow-queries": "Speed up slow PostgreSQL queries with EXPLAIN plans and indexes.",
    "oauth-login": "Add single sign-on with OAuth and OpenID Connect.",
    "image-resize": "Resize, crop and compress images into thumbnails.",
    "i18n": "Translate an interface: locales, plurals and right-to-left layouts.",
    "a11y-audit": "Audit accessibility: screen readers, contrast and keyboard focus.",
    "terraform-state": "Import, move and unlock Terraform state.",
    "stripe-billing": "Charge subscriptions and issue refunds with Stripe.",
    "email-delivery": "Improve email deliverability with SPF, DKIM and DMARC.",
    "rust-ffi": "Call C libraries from Rust through safe bindings.",
    "memory-leaks": "Track down memory leaks with heap snapshots.",
    "docker-slim": "Shrink Docker images with multi-stage builds.",
    "csv-cleanup": "Clean spreadsheets: encodings, delimiters and duplicate rows.",
    "rate-limits": "Throttle clients with token buckets and quotas.",
    "dark-mode": "Theme a site with dark and light colour schemes.",
    "kafka-lag": "Reduce Kafka consumer lag by rebalancing partitions.",
    "tls-renewal": "Renew TLS certificates before they expire.",
    "git-bisect": "Find the commit that introduced a regression by bisecting.",
    "load-testing": "Simulate heavy traffic and measure latency percentiles.",
    "geo-search": "Search by distance with coordinates and geohashes.",
    "backup-drills": "Rehearse restoring backups after a disaster.",
    "rest-design": "Design a REST API: resources, verbs and pagination.",
}


def add_skill(sandbox, name, description="", *, folder=None, keys="", body=None):
    """Write a SKILL.md, by default among the user's own Holdover skills."""
    header = f"name: {name}\ndescription: {json.dumps(description or TOPICS[name])}\n{keys}"
    text = f"---\n{header.rstrip()}\n---\n{body or f'Instructions of {name}.'}\n"
    return settled(sandbox.write((folder or sandbox.data / "skills") / name / "SKILL.md", text))


def add_rules(sandbox, rules, *, folder=None):
    """Write a skill-rules.json, by default the user's."""
    text = json.dumps({"version": "1", "skills": rules}, indent=1)
    return settled(sandbox.write((folder or sandbox.data) / "skill-rules.json", text))


def compile_all(sandbox):
    """Compile the skills and rules in this process, which spares a hook from loading parsers."""
    with Workspace(sandbox.project) as workspace, SkillLibrary(workspace):
        pass


def settled(path):
    """Date a file back, as if it had not been saved within this tick of the clock."""
    os.utime(path, (time.time() - 10,) * 2)
    return path
