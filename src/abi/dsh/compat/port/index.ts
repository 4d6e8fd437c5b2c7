/** The adapter for the running DSH. The format of its log tells the generation; a later one gets the newest adapter. */
import { dsh01 } from './dsh-0.1.ts'
import { dsh02 } from './dsh-0.2.ts'
import { logFormat } from './imports.ts'
import type { Port } from './port.ts'

const FIRST_FORMAT_OF_0_2 = 4

export const dsh: Port = logFormat < FIRST_FORMAT_OF_0_2 ? dsh01(logFormat) : dsh02
