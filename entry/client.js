// DSH serves this one file, and a git install runs no build, so the browser half is fetched from the plugin itself.
// DSH's page does not start while a plugin's entry waits or fails, hence no `inject` here and nothing awaited.
window.__ModuleLoader__.load({
  id: '@pi2dsh/plugin',
  factory(requireHost) {
    function link(sources) {
      const loaded = new Map()
      return function require(name) {
        if (!Object.hasOwn(sources, name)) return requireHost(name)
        if (!loaded.has(name)) {
          loaded.set(name, {})
          const code = `${sources[name]}\n//# sourceURL=pi2dsh/${name.slice(2)}`
          new Function('require', 'exports', code)(require, loaded.get(name))
        }
        return loaded.get(name)
      }
    }

    async function fetchSources(ctx) {
      // The page can be up before the plugin has mounted its channel.
      for (let attempt = 1; ; attempt++) {
        try {
          const reply = await ctx.connection.rpc.call('/pi2dsh', 'modules', {})
          if (!reply.ok) throw new Error(reply.error.message)
          return reply.value
        } catch (error) {
          if (attempt === 8) throw error
          await new Promise(resolve => setTimeout(resolve, 250 * 2 ** attempt))
        }
      }
    }

    return {
      apply(ctx) {
        ctx.inject(['connection', 'sessions', 'slots'], scope => {
          fetchSources(scope)
            .then(sources => scope.plugin(link(sources)('./index.tsx')))
            .catch(error => console.error('pi2dsh: the interface for Pi packages did not load', error))
        })
      },
    }
  },
})
