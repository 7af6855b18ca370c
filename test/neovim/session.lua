-- What a user would do, with Neovim's own commands. It leaves what it saw in report.json.
local function wait(what, condition)
  assert(vim.wait(120000, condition, 50), 'Gave up waiting for ' .. what)
end

local function session()
  local report = {}
  vim.cmd.edit('skills/docx/SKILL.md')
  wait('diagnostics', function() return #vim.diagnostic.get(0) > 0 end)
  report.diagnostics = vim.tbl_map(function(found)
    return { line = found.lnum + 1, code = found.code, source = found.source }
  end, vim.diagnostic.get(0))

  vim.cmd.edit('skills/bundles/office.yaml')
  wait('the server', function() return #vim.lsp.get_clients({ bufnr = 0 }) > 0 end)
  vim.fn.search('pdf')
  vim.lsp.buf.definition()
  wait('the definition', function() return vim.fn.expand('%:t') == 'SKILL.md' end)
  report.definition = { file = vim.fn.expand('%:.'), line = vim.fn.line('.'), word = vim.fn.expand('<cword>') }

  vim.lsp.buf.rename('forms')
  wait('the rename', function() return vim.fn.isdirectory('skills/forms') == 1 end)
  vim.cmd.wall()
  vim.fn.writefile({ vim.json.encode(report) }, 'report.json')
end

vim.schedule(function()
  local succeeded, failure = pcall(session)
  if not succeeded then io.stderr:write(failure .. '\n') end
  vim.cmd(succeeded and 'qall!' or 'cquit!')
end)
