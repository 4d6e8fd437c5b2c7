/** The `config` of the `pi2dsh` row in a profile's YAML. `config-schema.json` is generated from this schema. */
import { z } from 'zod'

const patterns = z.array(z.string()).optional()

const packageObject = z.strictObject({
  source: z.string().trim().min(1).describe('An npm name, an npm:, git: or URL source, or a local path.'),
  extensions: patterns.describe("Pi's filter for the package's extensions; [] loads none."),
  skills: patterns.describe("Pi's filter for the package's skills; [] loads none."),
  prompts: patterns.describe("Pi's filter for the package's prompt templates; [] loads none."),
  themes: patterns.describe("Pi's filter for the package's themes; [] loads none."),
  allowScripts: z.boolean().optional().describe('Run install scripts for this package and its dependencies.'),
})

const milliseconds = z
  .int()
  .positive()
  .max(2 ** 31 - 1)

export const configSchema = z.strictObject({
  piPackages: z
    .array(z.union([z.string().trim(), packageObject]).nullable())
    .default([])
    .describe('The Pi packages to run, in order. Empty entries are skipped.'),
  flags: z
    .record(z.string(), z.union([z.boolean(), z.string(), z.number()]))
    .default({})
    .describe('Values for the flags that packages declare with registerFlag.'),
  strict: z.boolean().default(false).describe('Refuse to start when a package is missing or fails to load.'),
  trustProject: z.boolean().default(false).describe("Load every project's .pi/ resources and MCP files."),
  importPiSettings: z.boolean().default(false).describe('Also run the packages and extensions of your own Pi set-up.'),
  mcp: z.boolean().default(true).describe("Mount the servers in Pi's MCP files and from registerMcpServer."),
  timeouts: z
    .strictObject({
      loadMs: milliseconds.default(120_000).describe('How long one extension may take to load.'),
      handlerMs: milliseconds.default(120_000).describe('How long one event handler may take, not counting dialogs.'),
    })
    .prefault({}),
  maxIdleProcesses: z.int().min(0).default(4).describe('How many idle sessions keep their extension process.'),
})

export type Config = z.output<typeof configSchema>
