import os

import pytest

from council_adapters.documents.originals import originals_at
from tests.refusals import refused


@pytest.fixture(scope="module")
def s3():
    """A client of a local S3 server that has the bucket `uploads`."""
    pytest.importorskip("obstore", reason="S3 needs the s3 extra")
    moto = pytest.importorskip("moto.server", reason="S3 is tested against moto's server")
    import boto3

    server = moto.ThreadedMotoServer("127.0.0.1", 0, verbose=False)
    server.start()
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith("AWS_")]:
            patch.delenv(name)
        patch.setenv("AWS_ENDPOINT_URL", "http://{}:{}".format(*server.get_host_and_port()))
        patch.setenv("AWS_ACCESS_KEY_ID", "test")
        patch.setenv("AWS_SECRET_ACCESS_KEY", "test")
        patch.setenv("AWS_DEFAULT_REGION", "us-east-1")
        patch.setenv("AWS_EC2_METADATA_DISABLED", "true")
        client = boto3.client("s3")
        client.create_bucket(Bucket="uploads")
        yield client
    server.stop()


@pytest.fixture(params=["folder", "s3"])
def originals(request, tmp_path):
    if request.param == "folder":
        return originals_at(str(tmp_path / "not yet made"))
    request.getfixturevalue("s3")
    return originals_at("s3://uploads/council")


async def test_a_file_is_kept_until_it_is_deleted(originals):
    assert await originals.get("a-1") is None
    await originals.put("a-1", b"first")
    await originals.put("a-1", b"\0second")
    assert await originals.get("a-1") == b"\0second"
    await originals.delete("a-1")
    await originals.delete("a-1")
    assert await originals.get("a-1") is None


async def test_a_key_cannot_name_another_place(originals):
    with pytest.raises(ValueError, match="letters, digits and dashes"):
        await originals.put("../a", b"x")


async def test_objects_go_under_the_prefix(s3):
    await originals_at("s3://uploads/team/files/").put("b-2", b"x")
    assert s3.get_object(Bucket="uploads", Key="team/files/b-2")["Body"].read() == b"x"


async def test_a_missing_bucket_is_explained(s3):
    with refused(match="bucket's name"):
        await originals_at("s3://absent").put("a", b"x")


async def test_an_unusable_folder_is_explained(tmp_path):
    (tmp_path / "file").touch()
    with refused(match="its folder"):
        await originals_at(str(tmp_path / "file")).put("a", b"x")


def test_another_kind_of_address_is_not_taken_for_a_folder():
    with refused(match="s3://bucket/prefix"):
        originals_at("gs://uploads")
