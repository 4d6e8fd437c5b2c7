import { headStart, load } from './load.js'

headStart()

export const { name, inject, Config, apply } = await load('plugin')
