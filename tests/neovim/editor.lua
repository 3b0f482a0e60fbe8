-- A second Neovim, set up with the manual's lines, which is typed into.

local PATIENCE_MS = 20000

---@class Editor
---@field private channel integer
local Editor = {}
Editor.__index = Editor

---Writes the `lua` block of the manual to a file.
---@return string path
local function init_file()
  local manual = table.concat(vim.fn.readfile("docs/editors.md"), "\n")
  local path = vim.fn.tempname() .. ".lua"
  vim.fn.writefile(vim.split(assert(manual:match("```lua\n(.-)```")), "\n"), path)
  return path
end

---Starts in a new folder that holds `files`.
---@param files table<string, string>
---@return Editor
function Editor.start(files)
  local folder = vim.fn.tempname() .. "/my gäme #1"
  for name, text in pairs(files) do
    local path = vim.fs.joinpath(folder, name)
    vim.fn.mkdir(vim.fs.dirname(path), "p")
    vim.fn.writefile(vim.split(text, "\n"), path, "b")
  end
  local command = { vim.v.progpath, "--clean", "-u", init_file(), "-n", "--embed", "--headless" }
  local env = { XDG_STATE_HOME = vim.fn.tempname() }
  local channel = vim.fn.jobstart(command, { rpc = true, cwd = folder, env = env })
  return setmetatable({ channel = channel }, Editor)
end

function Editor:stop()
  vim.fn.jobstop(self.channel)
end

---@param keys string As in a mapping.
function Editor:type(keys)
  vim.rpcrequest(self.channel, "nvim_input", keys)
end

---The value of a Lua expression in the editor, as text.
---@param expression string
---@return string
function Editor:value(expression)
  local mode = vim.rpcrequest(self.channel, "nvim_get_mode") --[[@as { blocking: boolean }]]
  if mode.blocking then
    return "(the editor waits for a key)"
  end
  local value = vim.rpcrequest(self.channel, "nvim_exec_lua", "return " .. expression, {})
  return type(value) == "string" and value or vim.json.encode(value)
end

---Waits until the value of `expression` holds `part`.
---@param expression string
---@param part string
---@param patience? integer In milliseconds.
function Editor:expect(expression, part, patience)
  local deadline = vim.uv.now() + (patience or PATIENCE_MS)
  while not self:value(expression):find(part, 1, true) do
    if vim.uv.now() > deadline then
      error(("no %q in %s, which is:\n%s"):format(part, expression, self:value(expression)), 2)
    end
    vim.wait(10)
  end
end

---Opens a file, waits for the server, and puts the cursor at the first match of `pattern`.
---@param name string
---@param pattern string
function Editor:open(name, pattern)
  self:type((":edit %s<CR>"):format(vim.fn.fnameescape(name)))
  self:expect("vim.fn.expand('%')", name)
  self:expect("#vim.lsp.get_clients({ bufnr = 0 })", "1")
  self:type(("gg/%s<CR>"):format(pattern))
end

---Takes the code action whose title holds `part`, as one would from the menu of `gra`.
---@param part string
function Editor:act(part)
  local choose = [[
    local part = ...
    vim.ui.select = function(items, options, take)
      take(vim.iter(items):find(function(item) return options.format_item(item):find(part, 1, true) end))
    end
  ]]
  vim.rpcrequest(self.channel, "nvim_exec_lua", choose, { part })
  self:type("gra")
end

return Editor
