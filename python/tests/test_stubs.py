import importlib
import shutil
import subprocess

from google.protobuf.descriptor_pb2 import FileDescriptorProto, FileDescriptorSet
from servers import ROOT


def without_json_names(file):
    """buf writes each field's default JSON name, and protoc leaves it out."""
    messages = list(file.message_type)
    for message in messages:
        messages += message.nested_type
        for field in message.field:
            field.ClearField("json_name")
    return file


def test_the_committed_stubs_match_the_proto_files():
    flags = "--as-file-descriptor-set --exclude-imports --exclude-source-info --output -".split()
    buf = shutil.which("buf", path=ROOT / "node_modules/.bin")
    files = FileDescriptorSet.FromString(subprocess.check_output([buf, "build", *flags], cwd=ROOT))
    ours = [file for file in files.file if file.package == "codedrill.v1"]
    assert ours
    for file in ours:
        stub = importlib.import_module(file.name.replace("/", ".").replace(".proto", "_pb2"))
        committed = FileDescriptorProto.FromString(stub.DESCRIPTOR.serialized_pb)
        assert without_json_names(committed) == without_json_names(file), (
            "run scripts/generate-python.py"
        )
