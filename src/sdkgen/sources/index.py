"""Asks the indexes of pip's configuration for a release. pip itself would run an sdist's build code."""

import logging
import os
import re
import shutil
import ssl
import time
from bisect import bisect
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import datetime, timedelta
from logging.handlers import BufferingHandler
from pathlib import Path
from typing import NamedTuple, TypeVar, cast

import httpx2
from packaging.requirements import Requirement
from packaging.specifiers import InvalidSpecifier, SpecifierSet
from packaging.utils import canonicalize_name
from packaging.version import Version
from unearth import Link, Package, PackageFinder, Source, UnpackError
from unearth.auth import MultiDomainBasicAuth
from unearth.fetchers import Fetcher, PyPIClient
from unearth.preparer import download_link

from sdkgen.distribution.metadata import parse_requirement
from sdkgen.sources.credentials import without_credentials
from sdkgen.sources.pip_settings import PipSetting, in_force, location_of
from sdkgen.sources.requirements import read_requirements, relative_to
from sdkgen.support import progress
from sdkgen.support.errors import Problem, SdkgenError

Result = TypeVar("Result")

_PIP_DEFAULTS = {"timeout": "15", "retries": "5"}
_TRUE = ("1", "true", "t", "yes", "y", "on")
_PASSING_FAULTS = (500, 502, 503, 520, 527)
_FIRST_PAUSE_SECONDS = 0.25
_FILENAME = re.compile(r"\w[\w.+!-]*")
_SHA256 = re.compile(r"[0-9a-f]{64}")


class OutOfReachError(SdkgenError):
    """No release was seen, for want of an index. One that answers with an error is within reach."""


class Offer(NamedTuple):
    link: Link
    filename: str
    sha256: str  # empty if the index does not say


@contextmanager
def open_index(name: str, wanted: str, settings: list[PipSetting], patient: bool) -> Iterator["PackageIndex"]:
    """No error that leaves this block holds a credential."""
    index = PackageIndex(name, wanted, settings, patient)
    # unearth only logs why it passes over a page.
    logger = logging.getLogger("unearth")
    propagates, logger.propagate = logger.propagate, False
    logger.addHandler(index.log)
    try:
        with index.connect():
            yield index
    except (httpx2.HTTPError, httpx2.InvalidURL, UnpackError, OSError, ValueError) as error:
        raise SdkgenError(index.problem(f"cannot download it: {error}")) from None
    finally:
        logger.removeHandler(index.log)
        logger.propagate = propagates
        progress.report("", 1, 1)


class PackageIndex:
    """Every place where pip would look for one project."""

    def __init__(self, name: str, wanted: str, settings: list[PipSetting], patient: bool) -> None:
        self.failures: list[str] = []
        self.log = BufferingHandler(capacity=1000)
        self.log.setLevel(logging.WARNING)
        self._name, self._request = name, name + (wanted or "==latest")
        self._values = [setting.value for setting in settings]
        bundle = os.environ.get("REQUESTS_CA_BUNDLE") or os.environ.get("CURL_CA_BUNDLE")
        self._options = _PIP_DEFAULTS | ({"cert": bundle} if bundle else {}) | in_force(settings)
        self._patient = patient
        self._is_cut_off = False
        self._constraints: list[Requirement] = []
        try:
            self._wanted = SpecifierSet(wanted)
        except InvalidSpecifier:
            raise SdkgenError(self.problem("not a version or a range of versions")) from None

    def problem(self, message: str, hint: str = "") -> Problem:
        return Problem(without_credentials(message, self._values), self._request, hint)

    def connect(self) -> PyPIClient:
        proxy = self._options.get("proxy")
        client = PyPIClient(
            trusted_hosts=self._list("trusted-host"),
            verify=self._certificates(),
            proxy=proxy if not proxy or "://" in proxy else f"http://{proxy}",
            timeout=self._setting("timeout", float),
            follow_redirects=True,
            event_hooks={"response": [_raise_if_passing]},
        )
        indexes = self._list("index-url") + self._list("extra-index-url")
        client.auth = MultiDomainBasicAuth(prompting=False, index_urls=indexes)
        self._client = cast(Fetcher, client)
        return client

    def best_offer(self) -> Offer:
        """The newest release that fits, as a wheel if it has one."""
        for file in self._list("constraint") + self._list("requirement"):
            self._read_constraints(location_of(file))
        pinned = [Link(each.url) for each in self._constraints if each.url]
        sources = [Source(url=link.url, type="find_links") for link in pinned] or self._sources()
        packages = self._best_first([package for source in sources for package in self._packages_at(source)])
        if not (fitting := list(filter(self._fits, packages))):
            raise self._nothing_fits(packages)
        link = fitting[0].link
        sha256 = (link.hash_option or {}).get("sha256", [""])[0]
        return Offer(link, link.filename, sha256 if _SHA256.fullmatch(sha256) else "")

    def fetch(self, offer: Offer, folder: Path) -> Path:
        """The file in `folder`, checked against the index's digest. Nothing is unpacked."""

        def report(*_: object, **__: object) -> None:
            progress.report(f"Downloading {offer.filename}", 0, 1)

        def attempt() -> Path:
            (folder / offer.filename).unlink(missing_ok=True)
            return download_link(self._client, offer.link, folder, offer.link.hash_option, report)

        file = self._retried(attempt)
        return file if file.parent == folder else shutil.copyfile(file, folder / offer.filename)

    def _list(self, key: str) -> list[str]:
        return self._options.get(key, "").split()

    def _setting(self, key: str, use: Callable[[str], Result]) -> Result | None:
        try:
            return use(self._options[key]) if key in self._options else None
        except (OSError, ValueError) as error:
            raise SdkgenError(self.problem(f"cannot use pip's setting {key}: {error}")) from None

    def _is_set(self, key: str) -> bool:
        return self._options.get(key, "").lower() in _TRUE

    def _read_constraints(self, file: str) -> None:
        for option, written, origin, _ in read_requirements(file, self._text_at):
            value = os.path.expandvars(written)
            self._values.append(value)
            if option == "find-links" and os.path.exists(folder := relative_to(origin, value)):
                value = Path(folder).absolute().as_uri()
            if option in ("find-links", "extra-index-url"):
                self._options[option] = " ".join([*self._list(option), value])
            elif option in ("index-url", "no-index", "pre"):
                self._options[option] = value or "true"
            elif not option and (found := parse_requirement(value)):
                applies = not found.marker or found.marker.evaluate()
                if applies and canonicalize_name(found.name) == self._name:
                    self._constraints.append(found)

    def _text_at(self, url: str) -> str:
        response = self._client.get(url)
        response.raise_for_status()
        return response.content.decode("utf-8-sig")

    def _certificates(self) -> ssl.SSLContext:
        """The system's, and those that pip is told to trust."""
        context = httpx2.create_ssl_context()

        def trust(bundle: str) -> None:
            path = os.path.expanduser(bundle)
            context.load_verify_locations(*((None, path) if os.path.isdir(path) else (path,)))

        self._setting("cert", trust)
        self._setting("client-cert", lambda own: context.load_cert_chain(os.path.expanduser(own)))
        return context

    def _sources(self) -> list[Source]:
        """Of two equal files, the one from the earlier place is taken."""
        sources = [Source(url=location_of(link), type="find_links") for link in self._list("find-links")]
        if self._is_set("no-index"):
            self._is_cut_off = True
        else:
            main = self._options.get("index-url") or _default_index()
            sources += [
                Source(url=location_of(url), type="index") for url in (main, *self._list("extra-index-url"))
            ]
        return [source for source in sources if "://" in source["url"] or self._is_on_disk(source)]

    def _is_on_disk(self, source: Source) -> bool:
        return os.path.exists(
            os.path.join(source["url"], self._name) if source["type"] == "index" else source["url"]
        )

    def _packages_at(self, source: Source) -> list[Package]:
        """A place that fails is passed over, as pip does."""
        finder = PackageFinder(
            self._client,
            ignore_compatibility=True,  # it is only read
            exclude_newer_than=self._setting("uploaded-prior-to", _moment),
        )
        finder.sources = [source]
        progress.report(f"Looking for {self._request}", 0, 1)
        try:
            packages = self._retried(lambda: list(finder.find_all_packages(self._name, allow_yanked=True)))
            failures = [record.getMessage() for record in self.log.buffer]
        except httpx2.HTTPStatusError as error:
            packages, failures = [], [f"{source['url']} answered {error.response.status_code}"]
        except httpx2.TransportError as error:
            packages, failures = [], [f"there was a connection error at {source['url']}: {error}"]
            self._is_cut_off = True
        self.log.flush()
        self.failures += [without_credentials(text, self._values) for text in failures if "(404)" not in text]
        return [
            package
            for package in packages
            if not package.link.is_vcs and _FILENAME.fullmatch(package.link.filename)
        ]

    @staticmethod
    def _best_first(packages: list[Package]) -> list[Package]:
        """Each place has put its files in order of preference."""

        def merit(package: Package) -> tuple[bool, Version, bool]:
            return not package.link.is_yanked, Version(package.version or "0"), package.link.is_wheel

        return sorted(packages, key=merit, reverse=True)

    def _retried(self, action: Callable[[], Result]) -> Result:
        retries = self._setting("retries", int) or 0
        for attempt in range(retries if self._patient else min(retries, 1)):
            with suppress(httpx2.HTTPError):
                return action()
            time.sleep(_FIRST_PAUSE_SECONDS * attempt**2)
        return action()

    def _fits(self, package: Package) -> bool:
        version = Version(package.version or "0")
        wanted = self._wanted
        for constraint in self._constraints:
            wanted &= constraint.specifier
        is_pinned = any(each.operator in ("==", "===") and "*" not in each.version for each in wanted)
        takes_prereleases = self._is_set("pre") or bool(wanted.prereleases)
        return wanted.contains(version, takes_prereleases) and (is_pinned or not package.link.is_yanked)

    def _nothing_fits(self, packages: list[Package]) -> SdkgenError:
        reasons = ["no release fits" if packages else "no release of this name was found", *self.failures]
        reasons += [f"pip's configuration has the constraint {each}" for each in self._constraints]
        reasons += ["pip's configuration has no-index"] if self._is_set("no-index") else []
        versions = sorted({Version(each.version or "0") for each in packages if not each.link.is_yanked})
        versions = [version for version in versions if not version.is_prerelease] or versions
        named = [Version(each.version.removesuffix(".*")) for each in self._wanted]
        place = bisect(versions, min(named)) if named else len(versions)
        nearest = ", ".join(map(str, versions[max(place - 1, 0) : place + 1]))
        problem = self.problem(
            "\n  ".join(reasons),
            f"the nearest: {nearest}" if nearest else "check the name, and pip's indexes",
        )
        return (OutOfReachError if self._is_cut_off and not packages else SdkgenError)(problem)


def _moment(text: str) -> datetime:
    """A date, or so many days ago, as in `P7D`."""
    days = re.fullmatch(r"(?i)P([0-9]{1,5})D", text)
    return (datetime.now() - timedelta(int(days[1])) if days else datetime.fromisoformat(text)).astimezone()


def _default_index() -> str:
    return PackageFinder().sources[0]["url"]


def _raise_if_passing(response: httpx2.Response) -> None:
    if response.status_code in _PASSING_FAULTS:
        response.raise_for_status()
