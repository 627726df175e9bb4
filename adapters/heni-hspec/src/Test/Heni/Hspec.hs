{-# LANGUAGE CPP #-}

-- | Runs an Hspec suite so that Heni can tell which examples failed.
module Test.Heni.Hspec (heniHspec, heniHspecWith, heniProperty) where

import Control.Exception (SomeException, catch, displayException, fromException, throwIO)
import Control.Monad (when)
import Data.IORef (modifyIORef, newIORef, readIORef)
import Data.List (isInfixOf, isPrefixOf, isSuffixOf)
import Data.Maybe (fromMaybe, isJust)
import qualified Data.Set as Set
import System.Environment (getArgs, withArgs)
import Test.Heni.Attempt
import Test.Heni.Evidence
import Test.Heni.Property
import Test.Hspec.Core.Format (Event (ItemDone), FailureReason (..), Format, Item (itemResult), Result (..))
import Test.Hspec.Core.Formatters.V2 (formatterToFormat, specdoc)
import Test.Hspec.Core.Runner
import qualified Test.Hspec.Core.Spec as Spec
import Test.QuickCheck (Args, Testable)

-- | Replaces 'hspec', and is just that outside an attempt.
heniHspec :: Spec.Spec -> IO ()
heniHspec = heniHspecWith defaultConfig

-- | Replaces 'hspecWith'.
heniHspecWith :: Config -> Spec.Spec -> IO ()
heniHspecWith defaults spec = currentAttempt >>= maybe (hspecWith defaults spec) (runAttempt defaults spec)

-- | Checks one QuickCheck property so that Heni can replay its failure. The first argument is the ID of the example:
--
-- > describe "suite" $ it "property" $ heniProperty "suite/property" stdArgs prop
heniProperty :: Testable prop => TestId -> Args -> prop -> IO ()
heniProperty name args prop = do
  inAttempt <- isJust <$> currentAttempt
  let raise (ReplayRefused why) = Spec.pendingWith why
      raise failure@(PropertyFailed report thrown _)
        | Just pending@Spec.Pending {} <- thrown >>= fromException = throwIO pending
        | inAttempt = throwIO failure
        | otherwise = throwIO (Spec.Failure Nothing (Reason report))
  checkProperty name args prop >>= mapM_ raise

runAttempt :: Config -> Spec.Spec -> Attempt -> IO ()
runAttempt defaults spec attempt = do
  (declared, forest) <- evaluateSpec defaults spec
  own <- getArgs >>= readConfig declared
  when (configDryRun own) $ refuse attempt ("A dry run executes no example. Remove --dry-run " ++ places)
  when (configRerun own || configRerunAllOnSuccess own) . refuse attempt $
    "Rerun history lets an earlier run choose the examples. Remove --rerun and --rerun-all-on-success " ++ places
  selector <- fromMaybe "" <$> lookupText "HENI_SELECTOR"
  let wanted path = maybe True ($ path) (configFilterPredicate own) && selector `isInfixOf` idOf path
      -- The failures that a fault causes must not enter the user's history.
      config = own {configFilterPredicate = Just wanted, configFailureReport = Nothing}
      console = fromMaybe (formatterToFormat specdoc) (configFormat config)
  selected <- selectedIds config forest
  summary <- withEvidence attempt ("heni-hspec/0.1.0.0 hspec/" ++ VERSION_hspec_core) selected $ \evidence -> do
    let format settings = (reporter evidence (Set.fromList selected) <>) <$> console settings
    runForest config {configFormat = Just format} (Spec.bimapForest (watchCleanup evidence) id forest)
  evaluateSummary summary
  where
    places = "from the command, .hspec and HSPEC_OPTIONS, or pass --ignore-dot-hspec."

idOf :: Path -> TestId
idOf (groups, name) = testId (groups ++ [name])

-- | Asks Hspec itself, by a silent dry run, so that focus and every filter count.
selectedIds :: Config -> [Spec.SpecTree ()] -> IO [TestId]
selectedIds config forest = do
  found <- newIORef []
  let collect (ItemDone path _) = modifyIORef found (idOf path :)
      collect _ = pure ()
  _ <- runForest config {configDryRun = True, configPrintSlowItems = Nothing, configFormat = Just (\_ -> pure collect)} forest
  reverse <$> readIORef found

-- | Hspec 2.8 also reports a failed @afterAll@ as an item; 'watchCleanup' has recorded that.
reporter :: Evidence -> Set.Set TestId -> Format
reporter evidence selected (ItemDone path item)
  | idOf path `Set.member` selected = recordOutcome evidence (idOf path) (outcomeOf (itemResult item))
reporter _ _ _ = pure ()

outcomeOf :: Result -> Outcome
outcomeOf Success = Passed
outcomeOf (Pending _ (Just why)) | "-hook (see previous failure)" `isSuffixOf` why = SetupFailed why
outcomeOf (Pending _ _) = Skipped
outcomeOf (Failure _ (Error _ thrown))
  | Just (PropertyFailed _ _ replay) <- fromException thrown = maybe Failed Falsified replay
  | otherwise = escaped (displayException thrown)
outcomeOf (Failure _ (Reason why)) | "uncaught exception: " `isPrefixOf` why = escaped why
outcomeOf (Failure _ _) = Failed

-- | An example and its hooks are one action to Hspec, so an exception cannot be credited to the example.
escaped :: String -> Outcome
escaped cause = SetupFailed ("An exception escaped from the example or from one of its hooks: " ++ cause)

cleanupFailed :: Evidence -> SomeException -> IO ()
cleanupFailed evidence thrown = do
  case fromException thrown of
    -- Under xdescribe, and after a failed beforeAll, the cleanup is pending like the examples.
    Just Spec.Pending {} -> pure ()
    _ -> recordSetupError evidence ("An afterAll hook failed: " ++ displayException thrown)
  throwIO thrown

evaluateSpec :: Config -> Spec.Spec -> IO (Config, [Spec.SpecTree ()])
runForest :: Config -> [Spec.SpecTree ()] -> IO Summary
#if MIN_VERSION_hspec_core(2,11,0)
evaluateSpec = evalSpec
runForest config forest = withArgs [] (toSummary <$> runSpecForest forest config)

watchCleanup :: Evidence -> IO () -> IO ()
watchCleanup evidence cleanup = cleanup `catch` cleanupFailed evidence
#else
evaluateSpec config spec = (,) config <$> Spec.runSpecM spec
runForest config forest = withArgs [] (runSpec (Spec.fromSpecList forest) config)

watchCleanup :: Evidence -> (() -> IO ()) -> () -> IO ()
watchCleanup evidence cleanup () = cleanup () `catch` cleanupFailed evidence
#endif
