"""VCFs, annotators' exports, and the reports made from them."""

import gzip
import io
import subprocess
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import prognostica
from prognostica.cli import main
from prognostica.components.variants.samples import file_names
from prognostica.data.errors import InputError
from prognostica.models.conditions.f8.gene import F8
from prognostica.models.variants.files import read_file
from tests.dashboard import PROGNOSTICA

CONTIG = "##contig=<ID=X,length=155270560>\n"


def vcf(*records, samples="S1", meta=CONTIG):
    """Each record is CHROM POS REF ALT FILTER INFO and the genotypes, with spaces between."""
    lines = [f"#CHROM POS ID REF ALT QUAL FILTER INFO FORMAT {samples}"]
    for record in records:
        chrom, position, old, new, passed, info, genotypes = record.split(maxsplit=6)
        lines.append(f"{chrom} {position} . {old} {new} . {passed} {info} GT {genotypes}")
    return (f"##fileformat=VCFv4.2\n{meta}" + "\n".join(lines).replace(" ", "\t") + "\n").encode()


PANEL = vcf(
    "1 154091426 C T PASS . 1 1 1",
    "X 154091426 C T PASS . 1 0 0",
    "X 154129717 TCT T PASS . 0 0/1 0",
    samples="S1 S2 ../<b>",
)


@pytest.fixture
def score(tmp_path):
    def scored(content, **options):
        (tmp_path / "input").write_bytes(content)
        return prognostica.score("fviii", tmp_path / "input", **options)

    return scored


@pytest.mark.parametrize("content", [PANEL, gzip.compress(PANEL), PANEL.replace(b"\n", b"\r\n")])
def test_a_panel(score, content):
    scored = score(content)
    assert scored[["sample", "zygosity", "cdna", "hgvs"]].to_numpy().tolist() == [
        ["S1", "hemizygous", "c.6506G>A", "p.Arg2169His"],
        ["S2", "heterozygous", "c.6116_6117del", "p.Lys2039MetfsTer13"],
        ["../<b>", "", "", ""],
    ]
    assert scored["problem"][2].startswith("no F8 variant was found. A VCF does not show inver")
    assert "not a carrier" in scored["variant_note"][1]
    assert "left out: 1." in " ".join(scored.attrs["notes"])


@pytest.mark.parametrize(
    ("records", "names"),
    [
        (["X 154129715 ACT A PASS . 1"], ["c.6116_6117del"]),
        (["chrX 154091426 C A,T,<NON_REF> . . 1/2"], ["c.6506G>T", "c.6506G>A"]),
        (["X 154091426 C T . . 1", "X 154091427 G A . . 1"], ["c.6505_6506delinsTA"]),
        (["X 154091426 C T . . 0|1", "X 154091427 G A . . 0|1"], ["c.6505_6506delinsTA"]),
        (["X 154091426 C T . . 1|0", "X 154091427 G A . . 0|1"], ["c.6506G>A", "c.6505C>T"]),
        (["X 154091425 A T . . 1", "X 154091427 G A . . 1"], ["c.6505_6507delinsTGA"]),
        (["X 154156000 N <DEL> . END=154160000 1"], ["c.2114-49_5219+845del"]),
        (["X 154000000 N <DUP:TANDEM> . SVLEN=91600 1"], ["c.6430-98_*65871dup"]),
    ],
)
def test_alleles_codons_and_symbolic_changes(score, records, names):
    assert score(vcf(*records))["cdna"].tolist() == names


@pytest.mark.parametrize(
    ("records", "cause"),
    [
        (["X 154091426 C T LowQual . 1"], "c.6506G>A failed the filter LowQual"),
        (["X 154091426 C T . . ./."], "no call for c.6506G>A"),
        (["X 154091426 G T . . 1"], "GRCh37 has C at X:154091426"),
        (["X 154091426 C T . . 0/1", "X 154091427 G A . . 0/1"], "phase is unknown"),
        (["X 154091426 C C[2:300[ . . 1"], "kind and the extent"),
    ],
)
def test_a_call_that_cannot_be_trusted_gets_no_result(score, records, cause):
    scored = score(vcf(*records))
    assert all(cause in problem for problem in scored["problem"])
    assert scored["risk"].isna().all()
    assert set(scored["hgvs"]) == {""}


@pytest.mark.parametrize(
    ("content", "build", "cause"),
    [
        (gzip.compress(PANEL)[:-20], None, "cut short"),
        (PANEL[:-12], None, "cut short"),
        (PANEL[:60], None, "no #CHROM"),
        (PANEL.replace(b"X\t154091426", b"X\tabc"), None, "Line 5 "),
        (PANEL, "GRCh38", "header says GRCh37"),
        (PANEL.replace(b"155270560", b"154259566"), "GRCh37", "neither"),
        (vcf("X 154091426 C T . . 1", meta=""), None, "does not say its build"),
    ],
)
def test_a_bad_file_is_refused(score, content, build, cause):
    with pytest.raises(InputError, match=cause):
        score(content, build=build)


@pytest.mark.parametrize("content", [gzip.compress(PANEL), b"variant\nc.6506G>A\n"])
def test_a_pipe(content):
    command = [*PROGNOSTICA, "score", "fviii", "/dev/stdin"]
    assert b"p.Arg2169His" in subprocess.run(command, input=content, capture_output=True).stdout


VEP = "## ENSEMBL VARIANT EFFECT PREDICTOR\n## assembly version GRCh37.p13\n" + "## a key\n" * 60


@pytest.mark.parametrize(
    ("text", "names"),
    [
        (
            f"{VEP}#Uploaded_variation|Gene|Feature|Extra\n"
            "X_154091426_C/T|ENSG00000185010|ENST00000360256|IMPACT=MODERATE\n"
            "X_154091426_C/T|ENSG00000185010|ENST00000330287|IMPACT=MODERATE\n"
            "a|2157|NM_000132.4|HGVSc=NM_000132.4:c.6507T>C;HGVSp=NP_000123.1:p.Arg2169%3D\n",
            ["c.6506G>A", "", "c.6507T>C"],
        ),
        (
            "Chr|Start|End|Ref|Alt|Gene.refGene|GeneDetail.refGene|AAChange.refGene\n"
            "X|154091426|154091426|C|T|F8|.|F8:NM_019863:exon2:c.G101A:p.R34H,"
            "F8:NM_000132:exon23:c.G6506A:p.R2169H\n"
            "X|154215511|154215511|C|T|F8|NM_000132:exon5:c.670+1G>A|.\n",
            ["c.6506G>A", "c.670+1G>A"],
        ),
        (
            "Name|Gene(s)|Protein change\n"
            "NM_000132.4(F8):c.6506G>A (p.Arg2169His)|F8|R2169H, R34H\n",
            ["c.6506G>A"],
        ),
        ("Assembly|Chrom|Pos|Ref|Alt\nGRCh38|X|154863151|C|T\n", ["c.6506G>A"]),
    ],
)
def test_exports(score, text, names):
    assert score(text.replace("|", "\t").encode())["cdna"].tolist() == names


def test_one_command_writes_each_samples_report(tmp_path):
    (tmp_path / "panel.vcf").write_bytes(PANEL)
    assert main(["report", "fviii", str(tmp_path / "panel.vcf"), "-o", str(tmp_path / "out")]) == 0
    reports = {path.name: path.read_text("utf-8") for path in (tmp_path / "out").iterdir()}
    assert set(reports) == {"S1.html", "S2.html", "b.html"}
    assert "NC_000023.11:g.154863151C&gt;T" in reports["S1.html"]
    assert "Lys2039" not in reports["S1.html"]
    assert "not a carrier" in reports["S2.html"]
    assert "Sample: ../&lt;b&gt;" in reports["b.html"]
    assert "does not show inversions" in reports["b.html"]


def test_file_names_are_safe_and_distinct():
    names = file_names(["a/b", "A b", "NUL", "..", "Ж"])
    assert names == ["a-b.html", "A-b-2.html", "sample-NUL.html", "sample.html", "sample-2.html"]


PIECES = [*"\t\n,./|012ANX*<", "<DEL>", "END=154130000", "154091427"]


@settings(max_examples=600, deadline=None)
@given(
    st.integers(len(PANEL) - 110, len(PANEL)),
    st.integers(0, 6),
    st.lists(st.sampled_from(PIECES), max_size=3),
)
def test_a_damaged_vcf_is_refused_or_lists_every_sample(at, cut, pieces):
    content = PANEL[:at] + "".join(pieces).encode() + PANEL[at + cut :]
    with suppress(InputError):
        assert read_file([F8], io.BytesIO(content), {}).cells["sample"].nunique() >= 2
