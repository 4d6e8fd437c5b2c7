/**
 * A script for several conversations at once. Each key is text in a conversation's user messages, and each conversation
 * gets its replies in order. A request belongs to the last key that it contains.
 */
export function byTask(scripts) {
  const queues = Object.entries(scripts).map(([task, replies]) => [task, [...replies]])
  return request => {
    const reply = queues.findLast(([task]) => request.userTexts.some(text => text.includes(task)))?.[1].shift()
    return typeof reply === 'function' ? reply(request) : reply
  }
}

export const requestsFor = (requests, task) => requests.filter(({ userTexts }) => userTexts[0].includes(task))
