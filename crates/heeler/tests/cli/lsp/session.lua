-- Uses the editor's own commands, and prints what it then shows as JSON.

local function wait_for(what, find)
  local found
  assert(vim.wait(60000, function()
    found = find()
    return found and true
  end, 20), "there is no " .. what)
  return found
end

local seen = {}

vim.cmd.edit("app/terragrunt.hcl")
local app = vim.api.nvim_get_current_buf()
wait_for("client", function() return vim.lsp.get_clients({ bufnr = app, name = "heeler" })[1] end)
assert(vim.fn.search([[outputs\.\zsid]]) > 0)

vim.lsp.buf.hover()
local popup = wait_for("hover", function() return vim.b[app].lsp_floating_preview end)
seen.hover = vim.api.nvim_buf_get_lines(vim.api.nvim_win_get_buf(popup), 0, -1, true)

vim.lsp.buf.definition()
wait_for("jump", function() return vim.api.nvim_get_current_buf() ~= app end)
seen.jump = { file = vim.fn.expand("%:."), line = vim.api.nvim_get_current_line() }

wait_for("client", function() return vim.lsp.get_clients({ bufnr = 0, name = "heeler" })[1] end)
vim.api.nvim_set_current_line('output "key" {')
local finding = wait_for("finding", function() return vim.diagnostic.get(app)[1] end)
seen.finding = {
  code = finding.code,
  text = vim.api.nvim_buf_get_text(app, finding.lnum, finding.col, finding.end_lnum, finding.end_col, {})[1],
}

io.stdout:write(vim.json.encode(seen))
