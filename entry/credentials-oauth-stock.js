import { load } from './load.js'

export const { name, inject, apply } = await load('credentials-oauth/provider/stock')
