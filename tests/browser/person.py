"""Someone at Trilium's web interface, in its default layout as of 0.101."""


class Person:
    def __init__(self, page, url, password):
        self.page = page
        page.goto(f"{url}/login")
        page.fill("#password", password)
        page.keyboard.press("Enter")
        page.wait_for_selector(".fancytree-node", timeout=120_000)
        page.set_default_timeout(15_000)

    def shown(self, selector):
        return self.page.locator(selector).locator("visible=true").first

    def open(self, note_id):
        """By its address, once the browser has heard of the note."""
        self.page.wait_for_function("id => glob.froca.getNote(id, true)", arg=note_id)
        self.page.evaluate("id => glob.appContext.tabManager.getActiveContext().setNote(id)", note_id)
        self.page.wait_for_timeout(800)

    def reads(self, text):
        self.shown(".note-split").get_by_text(text).locator("visible=true").first.wait_for()

    def retitle(self, title):
        """In two goes, so that Trilium saves half a name. It loses a key that is pressed while it saves."""
        self.shown(".inline-title .note-title").click()
        self.page.keyboard.press("Control+A")
        for keys, saved in ((title[:2], title[:2]), (title[2:], title)):
            with self.page.expect_response(
                lambda r, t=saved: f'"title":"{t}"' in (r.request.post_data or "")
            ):
                self.page.keyboard.insert_text(keys)
            self.page.wait_for_timeout(500)

    def in_tree(self, title):
        return self.page.locator(".fancytree-title").get_by_text(title, exact=True).last

    def drag_to(self, folder):
        self.shown(".fancytree-active .fancytree-title").hover()
        self.page.mouse.down()
        for _ in range(3):  # the tree decides where a drop would land as the pointer moves
            self.in_tree(folder).hover()
            self.page.wait_for_timeout(100)
        self.page.mouse.up()

    def field(self, caption):
        return self.page.locator(".promoted-attribute-cell:visible", has_text=caption).first

    def tick(self, caption):
        self.field(caption).get_by_text(caption).click()

    def sees_cleared(self, caption):
        self.field(caption).locator("input:not(:checked)").wait_for(state="attached")

    def choose(self, caption, title):
        self.field(caption).locator("input").first.press_sequentially(title, delay=50)
        self.page.locator(".aa-suggestion:visible", has_text="Hosts").first.click()

    def add_relation(self, name, title):
        self._attributes()
        self.shown(".add-new-attribute-button").click()
        self.shown("#context-menu-container").get_by_text("Add new relation", exact=False).first.click()
        self.shown(".attr-input-name").fill("")
        self.shown(".attr-input-name").press_sequentially(name, delay=30)
        self.shown(".attr-input-target-note").press_sequentially(title, delay=50)
        self.page.locator(".aa-suggestion:visible", has_text="Services").first.click()
        self.shown(".attr-save-changes-and-close-button").click()
        self._attributes()

    def delete_relation(self, name):
        self._attributes()
        editor = self.shown(".attribute-list-editor")
        # The editor holds plain text, and a click on a name opens that attribute.
        box = editor.evaluate(_BOX_OF_TEXT, f"~{name}")
        self.page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        self.shown(".attr-delete-button").click()
        self._attributes()

    def _attributes(self):
        self.page.wait_for_timeout(500)
        self.shown(".status-bar .attributes-button").click()
        self.page.wait_for_timeout(500)

    def unlock(self):
        self.shown(".read-only-badge").click()

    def write(self, text):
        self.shown(".note-detail-editable-text-editor").click()
        self.page.keyboard.press("Control+End")
        with self.page.expect_response(lambda reply: text in (reply.request.post_data or "")):
            self.page.keyboard.insert_text(text)

    def paste(self, html, last_word):
        self.shown(".note-detail-editable-text-editor").click()
        self.page.context.grant_permissions(["clipboard-read", "clipboard-write"])
        self.page.evaluate(_COPY, html)
        with self.page.expect_response(lambda reply: last_word in (reply.request.post_data or "")):
            self.page.keyboard.press("Control+V")

    def append_to_first_paragraph(self, text):
        self.shown(".note-detail-editable-text-editor p").click()
        self.page.keyboard.press("End")
        with self.page.expect_response(lambda reply: text in (reply.request.post_data or "")):
            self.page.keyboard.insert_text(text)

    def edit_cell(self, title, field, text):
        row = self.page.locator(".tabulator-row:visible", has_text=title).first
        cell = row.locator(f'[tabulator-field="labels.{field}"]')
        cell.scroll_into_view_if_needed()
        self.page.wait_for_timeout(1500)  # a new table redraws once, which closes an open editor
        cell.click()
        cell.locator("input").fill(text)
        with self.page.expect_response(lambda reply: text in (reply.request.post_data or "")):
            self.page.keyboard.press("Enter")

    def add_child(self):
        self._tree_menu("Insert child note")
        self.page.wait_for_function("document.activeElement.value === 'New note'")

    def delete(self):
        self._tree_menu("Delete")
        self.shown(".delete-notes-dialog .btn-primary").click()

    def _tree_menu(self, item):
        self.shown(".fancytree-active .fancytree-title").click(button="right")
        self.page.locator("#context-menu-container > .dropdown-item", has_text=item).first.click()

    def nodes_on_map(self, note_id):
        """The titles that Trilium draws when this map is opened."""
        with self.page.expect_response(
            lambda response: "/note-map/" in response.url and "/link" in response.url
        ) as reply:
            self.open(note_id)
        return sorted(title for _, title, *_ in reply.value.json()["notes"])


_BOX_OF_TEXT = """(editor, text) => {
    const walker = document.createTreeWalker(editor, NodeFilter.SHOW_TEXT);
    while (walker.nextNode()) {
        const start = walker.currentNode.data.indexOf(text);
        if (start < 0) continue;
        const range = document.createRange();
        range.setStart(walker.currentNode, start);
        range.setEnd(walker.currentNode, start + text.length);
        return range.getBoundingClientRect().toJSON();
    }
}"""

_COPY = """html => navigator.clipboard.write([
    new ClipboardItem({"text/html": new Blob([html], {type: "text/html"})}),
])"""
