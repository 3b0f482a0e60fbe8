-- Drives `ronwood lsp` with the keys that the manual names. From the repository's root, with the
-- command on the PATH: nvim --clean -l tests/neovim/test.lua

package.path = "tests/neovim/?.lua;" .. package.path
local Editor = require("editor")

local DOG = [[
Tree(
    blackboard: {
        "größe": Float(1), // of the bone
        "sees_cat": Bool,
    },
    root: Priority([
        /* 🐕 */ When("sees_cat && größe > 0", Wait(1)),
        Idle,
    ]),
)
]]

local FILES = {
  ["my trees/dog.ron"] = DOG:gsub("\n", "\r\n"),
  ["dog.test.ron"] = [[
Tests(tree: "my trees/dog.ron", cases: {
    "sees a 🐈": Case(steps: [Set("sees_cat", true), Tick(1), Expect("sees_cat")]),
    "grows": Case(steps: [Tick(1), Expect("größe == 2")]),
})
]],
  ["yard.xml"] = '<Logic>\n  <Rebirth pos="2 0 1"/>\n</Logic>\n',
  ["window.ron"] = "Window(width: wide)\n",
}

-- Expressions for the editor to evaluate.
local LINE = "vim.api.nvim_get_current_line()"
local MESSAGES = "vim.fn.execute('messages')"
local ON_DISK = "table.concat(vim.fn.readfile(%q, 'b'), '\\n')"
local COMPLETIONS = "vim.tbl_map(function(it) return it.word end, vim.fn.complete_info().items)"
local POPUP = "vim.fn.getbufline(vim.fn.winbufnr(2), 1, '$')"
local PROBLEMS = [[vim.iter(vim.diagnostic.get()):map(function(it)
  local name = vim.fs.basename(vim.api.nvim_buf_get_name(it.bufnr))
  local line = vim.fn.getbufoneline(it.bufnr, it.lnum + 1)
  return ("%s:%d <%s> %s"):format(name, it.lnum + 1, line:sub(it.col + 1, it.end_col), it.message)
end):join("\n")]]
local PROBLEM_COUNT = "('%d problems'):format(#vim.diagnostic.get())"

---@type table<string, fun(editor: Editor)>
local tests = {}

function tests.a_mistake_is_marked_before_it_is_saved_and_a_quick_fix_mends_it(editor)
  editor:open("my trees/dog.ron", "größe >")
  editor:type("cwgröse<Esc>")
  editor:expect(PROBLEMS, "dog.ron:7 <gröse> unknown")
  editor:act("`größe`")
  editor:expect(LINE, '/* 🐕 */ When("sees_cat && größe > 0", Wait(1)),')
  editor:expect(PROBLEM_COUNT, "0 problems")
end

function tests.an_edit_updates_the_files_that_depend_on_it(editor)
  editor:open("dog.test.ron", "Tests")
  editor:open("my trees/dog.ron", "Tree")
  editor:type(":%s/sees_cat/sees_rat/<CR>")
  editor:expect(PROBLEMS, "dog.test.ron:2")
end

function tests.a_map_is_checked_and_another_programs_file_is_not(editor)
  editor:open("window.ron", "wide")
  editor:open("yard.xml", " 1")
  editor:type("xx")
  editor:expect(PROBLEMS, "yard.xml:2")
  editor:expect(PROBLEM_COUNT, "1 problems")
end

function tests.a_key_is_completed_in_a_half_typed_expression(editor)
  editor:open("my trees/dog.ron", "Idle")
  editor:type('O/* 🐈 */ Check("1 <lt> grö<C-x><C-o>')
  editor:expect(LINE, '/* 🐈 */ Check("1 < größe')
end

function tests.a_node_is_completed(editor)
  editor:open("my trees/dog.ron", "Idle")
  editor:type("ORandom<C-x><C-o>")
  editor:expect(COMPLETIONS, "RandomSelector")
end

function tests.hover_gives_a_keys_type_and_comment(editor)
  editor:open("my trees/dog.ron", "größe >")
  editor:type("K")
  editor:expect(POPUP, "Float")
  editor:expect(POPUP, "of the bone")
end

function tests.a_key_in_a_test_leads_to_its_declaration(editor)
  editor:open("dog.test.ron", "größe")
  editor:type("<C-]>")
  editor:expect("vim.fn.expand('%') .. ':' .. vim.fn.line('.')", "my trees/dog.ron:3")
end

function tests.a_rename_reaches_a_file_that_is_not_open(editor)
  editor:open("my trees/dog.ron", "sees_cat &")
  editor:type("grn")
  editor:expect("vim.fn.getcmdline()", "sees_cat")
  editor:type("<C-u>wütend<CR>")
  editor:expect(LINE, "wütend")
  editor:type(":wall<CR>")
  editor:expect(ON_DISK:format("dog.test.ron"), (FILES["dog.test.ron"]:gsub("sees_cat", "wütend")))
  editor:expect(ON_DISK:format("my trees/dog.ron"), (FILES["my trees/dog.ron"]:gsub("sees_cat", "wütend")))
end

function tests.formatting_keeps_the_line_ends(editor)
  editor:open("my trees/dog.ron", "Tree")
  editor:type(":%left | %s/, W/ ,W/ | write<CR>")
  editor:expect(ON_DISK:format("my trees/dog.ron"), " ,Wait(1)),\r\nIdle")
  editor:type(":lua vim.lsp.buf.format()<CR>:write<CR>")
  editor:expect(ON_DISK:format("my trees/dog.ron"), FILES["my trees/dog.ron"])
end

function tests.the_case_under_the_cursor_is_run(editor)
  editor:open("dog.test.ron", "Set")
  editor:act("Run the case")
  editor:expect(MESSAGES, "`sees a 🐈` passed")
  editor:type("j")
  editor:act("Run the case")
  editor:expect(MESSAGES, "`grows` failed")
end

function tests.an_expectation_that_is_not_met_fails(editor)
  editor:open("my trees/dog.ron", "Tree")
  assert(not pcall(editor.expect, editor, LINE, "Scene", 50), "a wrong expectation passed")
end

local failed = 0
for name, test in vim.spairs(tests) do
  local editor = Editor.start(FILES)
  local passed, message = pcall(test, editor)
  editor:stop()
  failed = failed + (passed and 0 or 1)
  io.write(passed and ("ok    %s\n"):format(name) or ("FAIL  %s\n%s\n"):format(name, message))
end
vim.cmd.cquit({ count = failed })
