/** Puts the programs that run the model's commands into DSH's sandbox. */
import { basename, resolve } from 'node:path'
import { LAUNCH_VARIABLE, processesOf, signalProcess } from '../../common/process-table.ts'
import { SOCKET_VARIABLE } from '../../protocol/children.ts'
import { type Rights, RIGHTS_VARIABLE, UNCONFINED } from '../../protocol/rights.ts'
import { currentOrigin, type Origin } from '../process/origin.ts'
import { type Launch, variableOf, watched, type Watcher, withVariable } from '../process/spawning.ts'
import { currentPackage } from '../process/supervise.ts'
import { adaptRunner, isBubblewrap } from './bubblewrap.ts'
import { noteDenial, reportDenial, rightsOf, unconfined, wayOut } from './rights.ts'

const SHELLS = /^(sh|bash|dash|ash|zsh|ksh|mksh|fish|csh|tcsh|nu|pwsh|powershell|cmd)(\.exe)?$/i
/** These run the program that their arguments name. */
const LAUNCHERS = /^(env|nohup|setsid|timeout|nice|stdbuf|script|xargs|busybox)$/

const isShell = (file: string): boolean => SHELLS.test(basename(file)) || file === process.env.SHELL

const runsShell = ({ file, args }: Launch): boolean =>
  isShell(file) || (LAUNCHERS.test(basename(file)) && args.some(isShell))

/** Whether a launch starts the pinned Pi, which confines its own tools and must be able to write its own files. */
let startsPi: (launch: Launch) => boolean = () => false

export const recognisePiBy = (test: typeof startsPi): void => void (startsPi = test)

/** As DSH's own shell does, takes a failure with the runner's words in its output for a denial. */
function denialWatcher(origin: Origin, rights: Rights): Watcher {
  const seen = { words: false, failure: false }
  const see = (sign: keyof typeof seen): void => {
    if (seen[sign]) return
    seen[sign] = true
    if (seen.words && seen.failure) noteDenial(origin, rights)
  }
  return {
    printed: text => rights.denials.some(words => text.toLowerCase().includes(words)) && see('words'),
    ended: code => code && see('failure'),
  }
}

/** A signal that ends the runner was meant for the program in it. */
function passSignals(launch: Launch): Watcher {
  const id = variableOf(launch, LAUNCH_VARIABLE)
  return { ended: (_code, signal) => id && signal && processesOf(id).forEach(({ pid }) => signalProcess(pid, signal)) }
}

/** Any program may start a Pi in its turn, which is a model at work even if the user's command began it. */
function passRights(launch: Launch, origin: Origin | undefined): Launch {
  const exempt = unconfined.has(origin?.package ?? currentPackage()) || origin?.rights?.granted === null
  const whose = exempt ? UNCONFINED : origin?.rights?.agent
  const marked = whose ? withVariable(launch, RIGHTS_VARIABLE, whose) : launch
  const lacksSocket = startsPi(launch) && variableOf(launch, SOCKET_VARIABLE) === undefined
  return lacksSocket ? withVariable(marked, SOCKET_VARIABLE, process.env[SOCKET_VARIABLE]) : marked
}

/** Throws if the launch has to be confined and DSH's sandbox cannot run. */
export function confine(launch: Launch, evenIfNoShell = false): Launch {
  const origin = currentOrigin()
  const rights = rightsOf(origin)
  if (!origin || !rights || startsPi(launch) || !(evenIfNoShell || origin.confinesAll || runsShell(launch)))
    return passRights(launch, origin)
  const { runner } = rights
  if ('failure' in runner) {
    reportDenial(origin, `a command was not run: ${runner.failure.replace(/\.$/, '')}`)
    throw new Error(`${runner.failure}\n${wayOut(origin.package)}`)
  }
  const adapts = isBubblewrap(runner)
  const args = [
    ...(adapts ? adaptRunner(runner, resolve(launch.cwd ?? '.')) : runner),
    launch.file,
    ...launch.args.slice(1),
  ]
  // A Pi in there is confined as a whole.
  const inside = withVariable({ ...launch, file: args[0]!, args }, RIGHTS_VARIABLE, UNCONFINED)
  return watched(adapts ? watched(inside, passSignals(launch)) : inside, denialWatcher(origin, rights))
}
