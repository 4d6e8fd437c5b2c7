/** Removes passwords and tokens from every URL in `text`. The user name of an SSH URL is no secret, and stays. */
export function withoutCredentials(text: string): string {
  return text
    .replace(/(ssh:\/\/[^\s/:@]+):[^\s/]*@/gi, '$1@')
    .replace(/((?:https?|git):\/\/)(?:[^\s/]*@|[^\s/:@]+:(?!\d+\/)[^\s@]*@)/gi, '$1')
    .replace(/^(\s*git:\s*)(?!\s|git@|[a-z+]+:\/\/)[^\s/]*@/i, '$1')
    .replace(/(https?:\/\/[^\s?]+)\?[^\s'"]*/gi, '$1')
}
