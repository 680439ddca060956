from start import torch_sources


def test_a_card_gets_a_cuda_build_on_windows_too():
    assert torch_sources(8.6, "win32")[0][-1].endswith("/cu126")
    assert torch_sources(12.0, "linux")[0][-1].endswith("/cu130")


def test_no_card_gets_a_cpu_build():
    assert [source[-1][-3:] for source in torch_sources(None, "linux")] == ["cpu", "cpu"]
    assert torch_sources(None, "win32") == []
