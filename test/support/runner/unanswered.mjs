// `/unanswered/NAME` never gets a reply, and `/unanswered/NAME?count` says how many such requests are open.
const open = new Map();

export function unanswered(context, next) {
  const { path } = context;
  if (!path.startsWith('/unanswered/')) return next();
  if ('count' in context.query) return void (context.body = `${open.get(path) ?? 0}`);
  open.set(path, (open.get(path) ?? 0) + 1);
  Object.assign(context, { respond: false, status: 200 });
  context.res.on('close', () => open.set(path, open.get(path) - 1));
}
