import pytest
from samples import ROOT


@pytest.mark.slow
def test_the_example_notebook_runs_and_shows_its_reports():
    import nbformat
    from nbclient import NotebookClient

    notebook = nbformat.read(ROOT / "examples" / "step4.ipynb", as_version=4)
    NotebookClient(notebook, resources={"metadata": {"path": ROOT / "examples"}}).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    pages = [output.get("data", {}).get("text/html", "") for output in outputs]
    assert sum(page.startswith("<iframe") for page in pages) == 3
    assert "Accuracy on the test rows" in str(outputs)
    assert [output for output in outputs if output.get("name") == "stderr"] == []
