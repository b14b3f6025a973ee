"""A pasted list and a VCF on the calculator page, in Chromium."""

from playwright.sync_api import expect

from prognostica.components.variants.entry import Entered
from prognostica.components.variants.lists import listed_in
from prognostica.models.conditions.f8.gene import F8
from prognostica.models.variants.names import read_variant
from tests.dashboard import enter, settle
from tests.models.variants.test_files import PANEL


def test_a_list_is_told_from_one_variant_whose_names_disagree():
    def count(text):
        return len(listed_in(F8, Entered(text, "", read_variant(F8, text))))

    assert count("c.6506G>A R612C Inv22") == count("c.101A>T, del exon 14, IVS5+5G>A") == 3
    assert count("c.6506G>A p.Arg612Cys") == count("legacy R593C R2150H") == 0


def test_a_position_a_list_and_a_vcf(open_page, bare_server):
    page = open_page(f"{bare_server}/fviii")
    enter(page, "F8 variant", "X-154091426-C-T")
    page.get_by_role("button", name="on GRCh37").click()
    expect(page.locator(".pg-note")).to_contain_text("NC_000023.11:g.154863151C>T", timeout=60_000)
    enter(page, "F8 variant", "c.6506G>A c.1834C>T Inv22")
    expect(page.get_by_test_id("stDataFrame")).to_contain_text("p.Arg612Cys", timeout=60_000)

    page.get_by_text("A list, or a VCF").click()
    file = {"name": "panel.vcf", "mimeType": "text/plain", "buffer": PANEL}
    page.locator("input[type=file]").set_input_files(file)
    settle(page)
    with page.expect_download() as download:
        page.get_by_role("button", name="Report for S2").click()
    report = download.value.path().read_text("utf-8")
    assert "p.Lys2039MetfsTer13" in report
    assert "Arg2169His" not in report
