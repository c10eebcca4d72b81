"""The pacproofs that is running, as a wheel again. It is on no index, and platforms and pages need it."""

from base64 import urlsafe_b64encode
from hashlib import sha256
from importlib.metadata import distribution, version

from pacproofs.grading.writing import zipped
from pacproofs.support.files import PACKAGE, SPEC


def wheel_name() -> str:
    return f"pacproofs-{version('pacproofs')}-py3-none-any.whl"


def wheel(*, whole: bool = False) -> bytes:
    """Build the wheel. Unless it is `whole`, it lacks the example homework, and asks for no extras and no Deno."""
    own = distribution("pacproofs")
    files = {}
    left_out = {"__pycache__"} if whole else {"__pycache__", "homework"}
    for prefix, folder in (("pacproofs", PACKAGE), ("pacproofs/spec", SPEC)):
        for path in sorted(folder.rglob("*")):
            if path.is_file() and left_out.isdisjoint(path.relative_to(folder).parts):
                files[f"{prefix}/{path.relative_to(folder).as_posix()}"] = path.read_bytes()
    needs = own.requires or []
    if not whole:
        needs = [need for need in needs if "extra ==" not in need and not need.startswith("deno")]
    fields = ["Metadata-Version: 2.1", "Name: pacproofs", f"Version: {own.version}", "Requires-Python: >=3.11"]
    fields += [f"Requires-Dist: {need}" for need in needs]
    if whole:
        fields += [f"Provides-Extra: {extra}" for extra in own.metadata.get_all("Provides-Extra", [])]
    info = f"pacproofs-{own.version}.dist-info"
    files[f"{info}/METADATA"] = "\n".join([*fields, ""]).encode()
    files[f"{info}/entry_points.txt"] = (own.read_text("entry_points.txt") or "").encode()
    files[f"{info}/WHEEL"] = b"Wheel-Version: 1.0\nGenerator: pacproofs\nRoot-Is-Purelib: true\nTag: py3-none-any\n"
    record = "".join(f"{name},sha256={_digest(content)},{len(content)}\n" for name, content in files.items())
    return zipped({**files, f"{info}/RECORD": f"{record}{info}/RECORD,,\n".encode()})


def _digest(content: bytes) -> str:
    return urlsafe_b64encode(sha256(content).digest()).decode().rstrip("=")
