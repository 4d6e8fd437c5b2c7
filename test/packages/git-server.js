// A git server on loopback, speaking git's smart HTTP protocol.
import { execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { devNull, tmpdir } from 'node:os'
import { dirname, join } from 'node:path'

const ENV = { PATH: process.env.PATH, GIT_CONFIG_GLOBAL: devNull, GIT_CONFIG_NOSYSTEM: '1' }
const AUTHOR = ['-c', 'user.name=test', '-c', 'user.email=test@example.invalid']

/** With `login`, as `user:password`, every request must carry it. */
export async function startGitServer(t, { login } = {}) {
  const root = mkdtempSync(join(tmpdir(), 'pi2dsh-git-'))
  const requests = []
  const server = createServer((request, response) => {
    requests.push(request.url)
    if (login && request.headers.authorization !== `Basic ${btoa(login)}`) {
      return response.writeHead(401, { 'www-authenticate': 'Basic realm="git"' }).end()
    }
    const [, path, endpoint] = /^(.*?)(?:\.git)?\/(info\/refs|git-upload-pack)/.exec(request.url) ?? []
    if (!folders.has(path)) return response.writeHead(404).end()
    const advertise = endpoint === 'info/refs'
    const args = ['upload-pack', '--stateless-rpc', ...(advertise ? ['--advertise-refs'] : []), join(root, path)]
    const env = { ...ENV, GIT_PROTOCOL: request.headers['git-protocol'] }
    const git = spawn('git', args, { env, stdio: [advertise ? 'ignore' : 'pipe', 'pipe', 'ignore'] })
    response.setHeader('content-type', `application/x-git-upload-pack-${advertise ? 'advertisement' : 'result'}`)
    if (advertise) response.write('001e# service=git-upload-pack\n0000')
    else request.pipe(git.stdin)
    git.stdout.pipe(response)
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  t.after(() => {
    server.close()
    server.closeAllConnections()
    rmSync(root, { recursive: true, force: true })
  })

  const folders = new Set()
  /** A new repository at `owner/name`. */
  function repository(path) {
    const cwd = join(root, path)
    const git = (...args) => execFileSync('git', [...AUTHOR, ...args], { cwd, env: ENV, encoding: 'utf8' }).trim()
    mkdirSync(cwd, { recursive: true })
    git('init', '--quiet', '--initial-branch=main')
    folders.add(`/${path}`)
    /** Commits `files`, points `tag` at the commit if given, and returns the commit. */
    const commit = (files, tag) => {
      for (const [name, content] of Object.entries(files)) {
        mkdirSync(dirname(join(cwd, name)), { recursive: true })
        writeFileSync(join(cwd, name), typeof content === 'string' ? content : JSON.stringify(content))
      }
      git('add', '--all')
      git('commit', '--quiet', '--message=change')
      if (tag) git('tag', '--force', '--annotate', '--message=tag', tag)
      return git('rev-parse', 'HEAD')
    }
    return { url: `http://127.0.0.1:${server.address().port}/${path}`, cwd, commit }
  }
  return { repository, requests }
}
