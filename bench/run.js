// Prints the table of docs/performance.md. Usage: npm run bench -- [--runs N] [row...]
import { availableParallelism, cpus, loadavg, totalmem } from 'node:os'
import { parseArgs } from 'node:util'
import { crowd, manyImages, manyMessages, manyTools } from './load.js'
import { idleMemory } from './memory.js'
import { guardedCall, longConversation } from './steps.js'
import { turn } from './turn.js'
import { manySessions, memory, newSession } from './web.js'
import { corpus, TEN_PACKAGES } from './worlds.js'

/** What is measured, the highest value that meets the target, its unit, and how to measure it. */
const ROWS = {
  empty: ['Headless turn, no packages, over DSH alone', 1.02, 'x', turn([])],
  simplify: ['With pi-simplify', 1.1, 'x', turn(corpus('pi-simplify'))],
  ten: ['With ten packages', 1.35, 'x', turn(TEN_PACKAGES)],
  'idle-one': ["An idle process's memory over Pi's, one package", 0.6, 'x', idleMemory(corpus('pi-simplify'))],
  'idle-ten': ['With ten packages', 0.75, 'x', idleMemory(TEN_PACKAGES)],
  messages: ['A turn at 2,000 messages, over DSH alone', 1.2, 'x', manyMessages],
  tools: ['At 500 tools', 1.4, 'x', manyTools],
  images: ['At 100 images of 1 MB, with a context handler', 1.3, 'x', manyImages],
  crowd: ["A session's slowdown while 30 more start, over DSH's", 2, 'x', crowd],
  guard: ['Added per tool call, one guard', 1, ' ms', guardedCall],
  session: ['Added to a new web session, less session_start', 150, ' ms', newSession],
  history: ['Added per step, 2,000 messages over 200', 1.5, 'x', longConversation],
  memory: ["Memory added to DSH's process", 15, ' MB', memory],
  sessions: ['Processes over 50 web sessions (4 idle, 1 spare)', 5, '', manySessions],
}

function usage(problem) {
  console.error(`${problem}\nUsage: npm run bench -- [--runs N] [${Object.keys(ROWS).join('] [')}]`)
  process.exit(1)
}

function readArguments() {
  try {
    return parseArgs({ options: { runs: { type: 'string', default: '7' } }, allowPositionals: true })
  } catch (error) {
    return usage(error.message)
  }
}

const { values, positionals } = readArguments()
const runs = Number(values.runs)
if (!Number.isInteger(runs) || runs < 1) usage(`--runs takes a whole number from 1 up, not "${values.runs}".`)
for (const name of positionals) if (!Object.hasOwn(ROWS, name)) usage(`There is no row "${name}".`)

const machine = `${cpus()[0]?.model}, ${availableParallelism()} cores, ${Math.round(totalmem() / 2 ** 30)} GB`
console.log(`${machine}, ${process.platform}, Node ${process.version}, load ${loadavg()[0].toFixed(1)}`)
console.log(`Medians of ${runs} paired runs, with the lowest and highest.\n`)
console.log('| Row | Measure | Target | Result | Met | Behind it |\n|---|---|---|---|---|---|')
for (const name of positionals.length > 0 ? positionals : Object.keys(ROWS)) {
  const [title, target, unit, measure] = ROWS[name]
  const { value, text, detail } = await measure(runs)
  console.log(`| \`${name}\` | ${title} | ${target}${unit} | ${text} | ${value <= target ? 'yes' : 'no'} | ${detail} |`)
}
