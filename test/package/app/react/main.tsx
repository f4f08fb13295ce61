import { createRoot, hydrateRoot } from 'react-dom/client';
import { App } from './App.js';

const app = document.getElementById('app')!;
if (app.firstChild) hydrateRoot(app, <App />);
else createRoot(app).render(<App />);
